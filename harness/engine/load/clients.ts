/** Load as fast as the worker answers it: each client sends its next request when its last has ended. */

import { GrowthWatch } from './memory-growth.js';
import { onSettled } from './on-settled.js';
import type { ClientsPlan, Phase } from './plan.js';
import type { RunContext } from './run-context.js';

const FIRST_CLIENTS = 6;
/** So many join for each prompt answer, which triples their number in each round. */
const JOINING = 2;
/** An answer that takes this many times as long as its route's fastest has waited in a queue. */
const QUEUED = 1.5;

/**
 * Clients join only while the worker answers promptly and has memory to spare, so a small pool or backlog is not
 * overrun. A client whose request fails leaves, so a rate limit or a dead worker ends the phase.
 */
export function sendAsClients(
  context: RunContext,
  { requests, clients }: Phase & { readonly clients: ClientsPlan },
  phaseIndex: number,
  send: (plannedMs: number, ordinal: number) => void,
  done: (endMs: number) => void,
): void {
  const { world, tracker, replicaSet } = context;
  const { clock } = world;
  const startMs = clock.nowMs();
  const fastestMs = new Map<string | undefined, number>();
  let [joined, left, sent] = [Math.min(FIRST_CLIENTS, clients.most), 0, 0];
  const growth = new GrowthWatch(context, () => joined);

  onSettled(context, (end, { phase, route, atMs }) => {
    if (phase !== phaseIndex) return;
    if (end.type !== 'answered') {
      left++;
      return;
    }
    const [tookMs, bestMs = tookMs] = [end.atMs - atMs, fastestMs.get(route)];
    fastestMs.set(route, Math.min(tookMs, bestMs));
    if (left === 0 && tookMs <= QUEUED * bestMs && growth.hasRoom) joined = Math.min(clients.most, joined + JOINING);
  });

  const goesOn = (): boolean => {
    if (sent >= requests || left >= joined) return false;
    const elapsedMs = clock.nowMs() - startMs;
    if (clients.whileMemoryGrowsMs === undefined) return elapsedMs < clients.durationMs;
    if (growth.isExcessive) return false;
    return elapsedMs < clients.durationMs || (elapsedMs < clients.whileMemoryGrowsMs && growth.isSuspect);
  };
  const hasIdleClient = (): boolean => tracker.open < joined - left || left >= joined;

  // A server that serves one connection at a time gets to the next only when the last is closed.
  const hangUp = (): void => {
    for (const replica of replicaSet.all) replica.world.transport.closeIdle();
    const { open } = tracker;
    if (open > 0) tracker.when(() => tracker.open < open, hangUp);
    else done(clock.nowMs());
  };
  const sendWhatIsDue = (): void => {
    while (hasIdleClient()) {
      if (!goesOn()) {
        growth.stop();
        hangUp();
        return;
      }
      send(clock.nowMs(), ++sent);
    }
    tracker.when(hasIdleClient, sendWhatIsDue);
  };
  sendWhatIsDue();
}
