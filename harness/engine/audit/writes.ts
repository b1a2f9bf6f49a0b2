/** Gives every write of an audited run its one outcome. */

import type { History } from '../../core/history/history.js';
import type { Request } from '../../core/history/request-table.js';
import type { LazyList } from '../../core/primitives/lazy-list.js';
import { memoise } from '../../core/primitives/memoise.js';

/** `failed`: neither answered nor stored. `unknown`: no answer gave what it takes to look for the write. */
export type WriteOutcome = 'kept' | 'lost' | 'repeated' | 'unconfirmed' | 'failed' | 'unknown';

export interface Write {
  readonly number: number;
  readonly outcome: WriteOutcome;
  /** The attempt that was answered, or else the first. */
  readonly request: Request;
  readonly retried: boolean;
  readonly timesStored: number;
  /** Of a lost write that the server named. */
  readonly serverId?: string;
  /** The server gave that id to a later write too. */
  readonly reused: boolean;
}

/** Undefined if the run has no audit, or its audit failed. */
export const writesIn = memoise((history: History): LazyList<Write> | undefined => {
  const [audited] = history.all('audited');
  if (!audited || audited.failure !== undefined) return undefined;
  const times = new Uint8Array((audited.stored.at(-1)?.[1] ?? 0) + 1);
  for (const [first, last, count] of audited.stored) times.fill(count, first, last + 1);

  const [unknown, reused, serverIds] = [new Set(audited.unknown), new Set(audited.reused), new Map(audited.serverIds)];
  const retries = new Map<number | undefined, Request | undefined>();
  for (const retry of history.retries) retries.set(retry.write, retry.outcome === 'answered' ? retry : undefined);

  return history.requests
    .filter(({ write }) => write !== undefined)
    .map((first) => {
      const number = first.write ?? 0;
      const [request, timesStored] = [retries.get(number) ?? first, times[number] ?? 0];
      return {
        number,
        request,
        timesStored,
        retried: retries.has(number),
        serverId: serverIds.get(number),
        reused: reused.has(number),
        outcome: unknown.has(number) ? 'unknown' : outcomeOf(request.outcome === 'answered', timesStored),
      };
    });
});

function outcomeOf(answered: boolean, timesStored: number): WriteOutcome {
  if (timesStored > 1) return 'repeated';
  if (answered) return timesStored === 1 ? 'kept' : 'lost';
  return timesStored === 1 ? 'unconfirmed' : 'failed';
}
