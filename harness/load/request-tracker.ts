import type { HistoryEvent } from '../history/events.js';
import { Waiters } from '../primitives/waiters.js';
import type { Replica } from '../supervisor/replica-set.js';
import type { Clock } from '../world/clock.js';
import type { ExchangeEnd, Transport } from '../world/protocol.js';
import { sendWithTimeout } from '../world/send-with-timeout.js';
import type { Route } from './balancer.js';
import type { Phase } from './plan.js';
import { isUncounted, type Network, sendUncounted } from './uncounted.js';

/** The request that a follow-up or a retry comes from, and that request's replica. */
interface PreviousRequest {
  readonly follows?: number;
  readonly retryOf?: number;
  readonly replica?: Replica;
}

const UNAVAILABLE = [502, 503, 504];

/** Sends the load's requests, records each outcome, and keeps the counts that triggers wait for. */
export class RequestTracker extends Waiters {
  /** Sent, and not yet ended. */
  open = 0;
  /** Written to a connection, and not yet ended. */
  inFlight = 0;
  /** Responses that have begun, whether or not they have ended. */
  responding = 0;
  answered = 0;
  /** Maps each open stream's hang-up function to its replica's number. */
  readonly #streams = new Map<() => void, number>();
  readonly #openByReplica: number[] = [];
  readonly #world: Network;
  readonly #route: Route | undefined;
  #nextId = 1;

  /** Without `route`, every request goes to the only worker, ready or not. */
  constructor(world: Network, route?: Route) {
    super();
    this.#route = route;
    this.#world = world;
  }

  /** The open requests of one replica, streams included. */
  openOn(replica: number): number {
    return this.#openByReplica[replica] ?? 0;
  }

  /** The functions that hang up one replica's open streams. */
  streamsOn(replica: number): (() => void)[] {
    return [...this.#streams].flatMap(([hangUp, number]) => (number === replica ? [hangUp] : []));
  }

  send(phase: Phase, phaseIndex: number, plannedMs: number, previous: PreviousRequest = {}): void {
    const { clock, journal } = this.#world;
    const { follows, retryOf } = previous;
    const to = follows === undefined ? this.#route?.(previous.replica) : previous.replica;
    const replica = this.#route && (to?.number ?? 0);
    const id = this.#nextId++;
    const world = to?.world ?? (this.#route ? { ...this.#world, transport: refusingTransport(clock) } : this.#world);
    if (isUncounted(phase.request)) {
      this.open++;
      sendUncounted(world, phase, id, () => {
        this.open--;
        this.notifyWaiters();
      });
      return;
    }
    const sentTo = replica ?? 1;
    let writtenMs: number | undefined;
    let reused: true | undefined;

    const written = (onOldConnection: boolean): void => {
      writtenMs = clock.nowMs();
      reused = onOldConnection || undefined;
      this.inFlight++;
      this.notifyWaiters();
    };
    const responding = (): void => {
      this.responding++;
      this.notifyWaiters();
    };
    const outcome = (end: ExchangeEnd, atMs: number): HistoryEvent => {
      if ('unsendable' in end) return { type: 'unsendable', atMs, id, code: end.unsendable };
      if ('cause' in end) return { type: 'dropped', atMs, id, cause: end.cause, writtenMs, reused, replica };
      const ok = phase.okStatus.some(({ min, max }) => end.status >= min && end.status <= max);
      return { type: ok ? 'answered' : 'rejected', atMs, id, status: end.status, writtenMs, reused, replica };
    };
    const ended = (end: ExchangeEnd): void => {
      const event = outcome(end, clock.nowMs());
      this.open--;
      this.#openByReplica[sentTo] = this.openOn(sentTo) - 1;
      if (writtenMs !== undefined) this.inFlight--;
      if (event.type === 'answered' && retryOf === undefined) this.answered++;
      this.#streams.delete(hangUp);
      journal.record(event);
      if (phase.followUp && 'status' in end && end.keptAlive)
        this.send(asFollowUp(phase), phaseIndex, event.atMs, { follows: id, replica: to });
      if (phase.retries > 0 && isWorthRetrying(event))
        this.#retry(phase, phaseIndex, { retryOf: retryOf ?? id, replica: to });
      this.notifyWaiters();
    };

    this.open++;
    this.#openByReplica[sentTo] = this.openOn(sentTo) + 1;
    journal.record({
      type: 'sent',
      atMs: clock.nowMs(),
      id,
      phase: phaseIndex,
      plannedMs,
      follows,
      retryOf,
      key: idempotencyKey(phase),
    });
    const hangUp = sendWithTimeout(world, phase.request, phase.timeoutMs, { written, responding, ended }, id);
    if (phase.request.stream) this.#streams.set(hangUp, sentTo);
  }

  /** The request counts as open during the delay, so that the load cannot settle before the retry. */
  #retry(phase: Phase, phaseIndex: number, previous: PreviousRequest): void {
    const { clock } = this.#world;
    this.open++;
    clock.after(phase.retryAfterMs, () => {
      this.open--;
      this.send({ ...phase, retries: phase.retries - 1 }, phaseIndex, clock.nowMs(), previous);
    });
  }
}

function asFollowUp(phase: Phase): Phase {
  return {
    ...phase,
    followUp: false,
    retries: 0,
    request: { ...phase.request, holdBackMs: undefined, readAfterMs: undefined },
  };
}

function idempotencyKey({ request: { headers } }: Phase): string | undefined {
  const value = headers[Object.keys(headers).find((name) => name.toLowerCase() === 'idempotency-key') ?? ''];
  return typeof value === 'string' ? value : undefined;
}

function isWorthRetrying(end: HistoryEvent): boolean {
  return end.type === 'dropped' || (end.type === 'rejected' && UNAVAILABLE.includes(end.status));
}

/** A balancer with no replica to send to refuses the connection. */
function refusingTransport(clock: Clock): Transport {
  return { send: (_, { ended }) => clock.after(0, () => ended({ cause: 'refused' })), closeIdle: () => 0 };
}
