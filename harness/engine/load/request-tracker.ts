import { dequal } from 'dequal';
import type { HistoryEvent } from '../../core/history/events.js';
import { isAccepted, isErrorClose, isUnavailable } from '../../core/history/status.js';
import { Waiters } from '../../core/primitives/waiters.js';
import type { Clock } from '../../core/world/clock.js';
import type { ExchangeEnd, Transport } from '../../core/world/protocol.js';
import { sendWithTimeout } from '../../core/world/send-with-timeout.js';
import type { RequestPlan } from '../../core/world/spec.js';
import type { Replica } from '../supervisor/replica-set.js';
import type { Balancer } from './balancer.js';
import { converse } from './messages.js';
import type { Phase } from './plan.js';
import type { Outgoing } from './request-source.js';
import { headerOf, type Route } from './route.js';
import { recordingSize } from './slow-reading.js';
import { isUncounted, type Network, sendUncounted } from './uncounted.js';

/** The request that a follow-up or a retry comes from, and that request's replica. */
interface PreviousRequest {
  readonly follows?: number;
  readonly retryOf?: number;
  readonly replica?: Replica;
  /** How many retries are left after this request. By default, the phase's. */
  readonly retriesLeft?: number;
}

/** Sends the load's requests, records each outcome, and keeps the counts that triggers wait for. */
export class RequestTracker extends Waiters {
  /** Sent, and not yet ended. */
  open = 0;
  /** Written to a connection, and not yet ended. */
  inFlight = 0;
  /** Responses that have begun, whether or not they have ended. */
  responding = 0;
  answered = 0;
  lastWritten?: { readonly route?: string; readonly replica: number };
  /** The load is over. */
  isSettled = false;
  /** Lets a phase put off its retries. */
  beforeRetry = (_: Phase, retry: () => void): void => retry();
  /** Maps each open stream's hang-up function to its replica's number. */
  readonly #streams = new Map<() => void, number>();
  readonly #openByReplica: number[] = [];
  readonly #unframedRoutes = new Set<string | undefined>();
  readonly #forms: Route[] = [];
  readonly #world: Network;
  readonly #balancer: Balancer | undefined;
  #nextId = 1;

  /** Without a balancer, every request goes to the only worker, ready or not. */
  constructor(world: Network, balancer?: Balancer) {
    super();
    this.#balancer = balancer;
    this.#world = world;
  }

  settle(): void {
    this.isSettled = true;
    this.notifyWaiters();
  }

  /** The open requests of one replica, streams included. */
  openOn(replica: number): number {
    return this.#openByReplica[replica] ?? 0;
  }

  /** The functions that hang up one replica's open streams. */
  streamsOn(replica: number): (() => void)[] {
    return [...this.#streams].flatMap(([hangUp, number]) => (number === replica ? [hangUp] : []));
  }

  /** The wait counts as an open request, so that the load cannot settle before a retry or a flow's next step. */
  after(waitMs: number, send: () => void): void {
    this.open++;
    this.#world.clock.after(waitMs, () => {
      this.open--;
      send();
    });
  }

  send(outgoing: Outgoing, plannedMs: number, previous: PreviousRequest = {}): void {
    const { clock, journal } = this.#world;
    const { phase, route, request, write } = outgoing;
    const { readAfterMs } = request;
    const readerFor = readAfterMs ? recordingSize(this.#world, readAfterMs, outgoing.readerFor) : outgoing.readerFor;
    const { follows, retryOf, retriesLeft = phase.retries } = previous;
    const to = follows === undefined ? this.#balancer?.(previous.replica) : previous.replica;
    const replica = this.#balancer && (to?.number ?? 0);
    const id = this.#nextId++;
    const world = to?.world ?? (this.#balancer ? { ...this.#world, transport: refusingTransport(clock) } : this.#world);
    if (isUncounted(request)) {
      this.open++;
      sendUncounted(world, { request, timeoutMs: phase.timeoutMs }, id, () => {
        this.open--;
        this.notifyWaiters();
      });
      return;
    }
    const sentTo = replica ?? 1;
    const conversation = request.stream === 'websocket' ? converse(world, id, phase.messages) : undefined;
    let writtenMs: number | undefined;
    let reused: true | undefined;

    const written = (onOldConnection: boolean): void => {
      writtenMs = clock.nowMs();
      reused = onOldConnection || undefined;
      this.inFlight++;
      this.lastWritten = { route: route.name, replica: sentTo };
      this.notifyWaiters();
    };
    const responding = (): void => {
      this.responding++;
      this.notifyWaiters();
    };
    const outcome = (end: ExchangeEnd, atMs: number): HistoryEvent => {
      if ('unsendable' in end) return { type: 'unsendable', atMs, id, code: end.unsendable };
      if ('cause' in end)
        return {
          type: 'dropped',
          atMs,
          id,
          cause: end.cause,
          writtenMs,
          reused,
          replica,
          connection: end.connection,
          stream: end.stream,
        };
      const closeCode = conversation?.closeCode();
      const status = closeCode !== undefined && isErrorClose(closeCode) ? closeCode : end.status;
      if (!isAccepted(route, status)) return { type: 'rejected', atMs, id, status, writtenMs, reused, replica };
      const unframed = end.unframed && !request.stream ? { ...end.unframed, form: this.#formOf(route) } : undefined;
      return { type: 'answered', atMs, id, status, writtenMs, reused, replica, unframed };
    };
    const ended = (end: ExchangeEnd): void => {
      const event = outcome(end, clock.nowMs());
      this.open--;
      this.#openByReplica[sentTo] = this.openOn(sentTo) - 1;
      if (writtenMs !== undefined) this.inFlight--;
      if (event.type === 'answered' && retryOf === undefined) this.answered++;
      this.#streams.delete(hangUp);
      conversation?.stop();
      journal.record(event);
      if ('status' in end && end.unframed && !request.stream) this.#noteUnframed(route.name, event.atMs);
      if (phase.followUp && outgoing.another && follows === undefined && 'status' in end && end.keptAlive)
        this.send(asFollowUp(outgoing.another()), event.atMs, { follows: id, replica: to, retriesLeft: 0 });
      const isRetried = retriesLeft > 0 && isWorthRetrying(event);
      if (isRetried) this.#retry(outgoing, { retryOf: retryOf ?? id, replica: to, retriesLeft: retriesLeft - 1 });
      outgoing.attemptEnded?.(event.type === 'answered', !isRetried);
      this.notifyWaiters();
    };

    this.open++;
    this.#openByReplica[sentTo] = this.openOn(sentTo) + 1;
    journal.record({
      type: 'sent',
      atMs: clock.nowMs(),
      id,
      phase: outgoing.phaseIndex,
      plannedMs,
      follows,
      retryOf,
      key: write === undefined ? this.#keyOf(request) : undefined,
      route: route.name,
      write,
      flow: outgoing.flow,
    });
    const hangUp = sendWithTimeout(
      world,
      request,
      phase.timeoutMs,
      { written, responding, ended, readerFor, upgraded: conversation?.upgraded },
      id,
    );
    if (request.stream) this.#streams.set(hangUp, sentTo);
  }

  #retry(outgoing: Outgoing, previous: PreviousRequest): void {
    this.open++;
    this.beforeRetry(outgoing.phase, () => {
      this.open--;
      this.after(outgoing.phase.retryAfterMs, () => this.send(outgoing, this.#world.clock.nowMs(), previous));
    });
  }

  /** Routes of different phases have one number if they send the same request. */
  #formOf(route: Route): number {
    const index = this.#forms.findIndex(({ request }) => isSameForm(request, route.request));
    return index >= 0 ? index : this.#forms.push(route) - 1;
  }

  #noteUnframed(route: string | undefined, atMs: number): void {
    if (!this.#unframedRoutes.has(route)) this.#world.journal.record({ type: 'unframed', atMs, route });
    this.#unframedRoutes.add(route);
  }

  /** Masked as the ids of effects are, since a key may hold a value of the login. A write needs none: its number says more. */
  #keyOf(request: RequestPlan): string | undefined {
    const key = headerOf(request, 'idempotency-key');
    return typeof key === 'string' ? this.#world.masks.id(key) : undefined;
  }
}

const isSameForm = (a: RequestPlan, b: RequestPlan): boolean =>
  a.method === b.method && a.path === b.path && a.body === b.body && dequal(a.headers, b.headers);

function asFollowUp(outgoing: Outgoing): Outgoing {
  return { ...outgoing, request: { ...outgoing.request, holdBackMs: undefined, readAfterMs: undefined } };
}

function isWorthRetrying(end: HistoryEvent): boolean {
  return (
    end.type === 'dropped' ||
    (end.type === 'rejected' && (isUnavailable(end.status) || end.status === 502 || end.status === 504))
  );
}

/** A balancer with no replica to send to refuses the connection. */
function refusingTransport(clock: Clock): Transport {
  return { send: (_, { ended }) => clock.after(0, () => ended({ cause: 'refused' })), closeIdle: () => 0 };
}
