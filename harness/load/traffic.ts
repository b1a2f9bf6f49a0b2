import type { Phase } from '../experiment/experiment.js';
import type { HistoryEvent } from '../history/events.js';
import { sendWithin } from '../world/exchange.js';
import type { ExchangeEnd, World } from '../world/world.js';

/** Sends the load's requests, records the one end of each, and keeps the counts that triggers wait for. */
export class Traffic {
  /** Sent, and not yet ended. */
  open = 0;
  /** Written to a connection, and not yet ended. */
  inFlight = 0;
  /** Responses that have begun, whether or not they have ended. */
  responding = 0;
  answered = 0;
  /** For each open stream, the function that hangs it up. */
  readonly streams = new Set<() => void>();
  readonly #world: World;
  #nextId = 1;
  #waiting: readonly { readonly holds: () => boolean; readonly action: () => void }[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  /** Calls back once, as soon as the counts satisfy `holds`. */
  when(holds: () => boolean, action: () => void): void {
    if (holds()) action();
    else this.#waiting = [...this.#waiting, { holds, action }];
  }

  send(phase: Phase, phaseIndex: number, plannedMs: number, follows?: number): void {
    const { clock, journal } = this.#world;
    const id = this.#nextId++;
    let writtenMs: number | undefined;
    let reused: true | undefined;

    const written = (onOldConnection: boolean): void => {
      writtenMs = clock.nowMs();
      reused = onOldConnection || undefined;
      this.inFlight++;
      this.#wake();
    };
    const responding = (): void => {
      this.responding++;
      this.#wake();
    };
    const outcome = (end: ExchangeEnd, atMs: number): HistoryEvent => {
      if ('unsendable' in end) return { type: 'unsendable', atMs, id, code: end.unsendable };
      if ('cause' in end) return { type: 'dropped', atMs, id, cause: end.cause, writtenMs, reused };
      const ok = phase.okStatus.some(({ min, max }) => end.status >= min && end.status <= max);
      return { type: ok ? 'answered' : 'rejected', atMs, id, status: end.status, writtenMs, reused };
    };
    const ended = (end: ExchangeEnd): void => {
      const event = outcome(end, clock.nowMs());
      this.open--;
      if (writtenMs !== undefined) this.inFlight--;
      if (event.type === 'answered') this.answered++;
      this.streams.delete(hangUp);
      journal.record(event);
      if (phase.followUp && 'status' in end && end.keptAlive) this.send(asFollowUp(phase), phaseIndex, event.atMs, id);
      this.#wake();
    };

    this.open++;
    journal.record({
      type: 'sent',
      atMs: clock.nowMs(),
      id,
      phase: phaseIndex,
      plannedMs,
      follows,
      key: idempotencyKey(phase),
    });
    const hangUp = sendWithin(this.#world, phase.request, phase.timeoutMs, { written, responding, ended }, id);
    if (phase.request.stream) this.streams.add(hangUp);
  }

  #wake(): void {
    for (const waiter of this.#waiting) {
      if (!this.#waiting.includes(waiter) || !waiter.holds()) continue;
      this.#waiting = this.#waiting.filter((other) => other !== waiter);
      waiter.action();
    }
  }
}

function asFollowUp(phase: Phase): Phase {
  return { ...phase, followUp: false, request: { ...phase.request, holdBackMs: undefined, readAfterMs: undefined } };
}

function idempotencyKey({ request: { headers } }: Phase): string | undefined {
  const value = Object.entries(headers).find(([name]) => name.toLowerCase() === 'idempotency-key')?.[1];
  return typeof value === 'string' ? value : undefined;
}
