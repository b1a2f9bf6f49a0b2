/** A history, sorted into the things that it is about: requests, generations of the worker, faults. */

import type { Ending, EventOf, EventType, HistoryEvent, SignalReason, Stage, WorldName } from '../history/events.js';
import type { LongList } from './long-list.js';
import { type Outcome, type Request, RequestTable } from './request-table.js';

/** One generation of the worker. */
export interface Life {
  readonly generation: number;
  readonly replica: number;
  readonly pid: number;
  readonly spawnedMs: number;
  listeningMs?: number;
  readyMs?: number;
  /** When it was first known to serve: ready, or else answering. A short life can end before it is seen to be ready. */
  upMs?: number;
  /** When the last request that it answered was written. */
  lastServedMs?: number;
  stopping?: EventOf<'stopping'>;
  readonly signals: EventOf<'signalled'>[];
  /** The same signals, by the reason for which they were sent. */
  signalsFor?: Partial<Record<SignalReason, EventOf<'signalled'>[]>>;
  overdue?: EventOf<'overdue'>;
  exit?: EventOf<'exited'>;
  goneMs?: number;
  decided?: EventOf<'decided'>;
}

type LifeEvent = 'listening' | 'ready' | 'stopping' | 'signalled' | 'overdue' | 'exited' | 'gone' | 'decided';
/** Events that need no sorting, and are simply kept in order. */
type Kept = Exclude<EventType, 'began' | 'ended' | 'sent' | Outcome | 'spawned' | LifeEvent>;

/** The resolution of a history's times. */
const TIME_STEP_MS = 0.001;

export class Ledger {
  world: WorldName;
  /** Undefined if the history was cut off. */
  ending: Ending | undefined;
  endMs = 0;
  /** Those that are held as objects: all but the requests'. */
  eventsHeld = 0;
  readonly lives: Life[] = [];
  readonly #requests = new RequestTable();
  readonly #retries = new RequestTable();
  readonly #livesByReplica = new Map<number, Life[]>();
  /** Not a Map: one that changes at every request keeps what it once held until a full collection. */
  readonly #open: Record<number, EventOf<'sent'>> = Object.create(null);
  readonly #kept = new Map<string, HistoryEvent[]>();
  readonly #stages = new Map<number, Stage>();
  readonly #firstRejectedMs = new Map<number, number>();
  /** Generations that exited and left a descendant holding the port. */
  readonly #squatters: Life[] = [];

  constructor(world: WorldName = 'real') {
    this.world = world;
  }

  static of(history: Iterable<HistoryEvent>): Ledger {
    const ledger = new Ledger();
    for (const event of history) ledger.add(event);
    return ledger;
  }

  /** Those that have ended, in the order in which they did. */
  get requests(): LongList<Request> {
    return this.#requests.list;
  }

  /** Kept apart, so that every count and finding is of first attempts. */
  get retries(): LongList<Request> {
    return this.#retries.list;
  }

  /** Requests that were still open when the history ends. They have no outcome, and count toward nothing. */
  get unsettled(): number {
    return Object.keys(this.#open).length;
  }

  all<Type extends Kept>(type: Type): readonly EventOf<Type>[] {
    return (this.#kept.get(type) ?? []) as unknown as EventOf<Type>[];
  }

  /** How far the request had come at the last signal that found it open. */
  stageOf(request: Request): Stage | undefined {
    return this.#stages.get(request.id);
  }

  /** When a request was first rejected with this status. */
  firstRejectedMs(status: number | undefined): number {
    return this.#firstRejectedMs.get(status ?? 0) ?? Infinity;
  }

  /** The generation that the request met. */
  lifeOf({ sentMs, writtenMs, replica }: Pick<Request, 'sentMs' | 'writtenMs' | 'replica'>): Life | undefined {
    const life = this.lifeAt(writtenMs ?? sentMs, replica);
    // On virtual time a write, an exit and the next spawn can share an instant. The new process has no listener yet.
    return life && life.spawnedMs === writtenMs ? (this.lifeAt(writtenMs - TIME_STEP_MS, replica) ?? life) : life;
  }

  /** The generation that a request sent at this moment would have met. */
  lifeAt(atMs: number, replica = 1): Life | undefined {
    const lives = this.#livesByReplica.get(replica) ?? [];
    let [low, high] = [0, lives.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((lives[middle]?.spawnedMs ?? Infinity) <= atMs) low = middle + 1;
      else high = middle;
    }
    const newest = lives[low - 1];
    if (newest?.listeningMs !== undefined) return newest;
    return (
      this.#squatters.find(
        (life) => life.replica === replica && life.spawnedMs <= atMs && atMs < (life.goneMs ?? Infinity),
      ) ?? newest
    );
  }

  add(event: HistoryEvent): void {
    this.endMs = Math.max(this.endMs, event.atMs);
    switch (event.type) {
      case 'began':
        this.world = event.world;
        break;
      case 'ended':
        this.ending = event;
        break;
      case 'sent':
        this.#open[event.id] = event;
        break;
      case 'answered':
      case 'rejected':
      case 'dropped':
        this.#settle(event);
        break;
      case 'spawned':
        this.#addLife(event);
        break;
      case 'listening':
      case 'ready':
      case 'stopping':
      case 'signalled':
      case 'overdue':
      case 'exited':
      case 'gone':
      case 'decided':
        this.#addToLife(event);
        break;
      default:
        this.#keep(event);
    }
  }

  #addLife({ generation, replica = 1, pid, atMs }: EventOf<'spawned'>): void {
    const life: Life = { generation, replica, pid, spawnedMs: atMs, signals: [] };
    this.eventsHeld++;
    this.lives.push(life);
    if (!this.#livesByReplica.get(replica)?.push(life)) this.#livesByReplica.set(replica, [life]);
  }

  #keep(event: HistoryEvent): void {
    if (event.type !== 'unsendable') this.eventsHeld++;
    if (!this.#kept.get(event.type)?.push(event)) this.#kept.set(event.type, [event]);
    if (event.type === 'unsendable') delete this.#open[event.id];
    if (event.type !== 'surveyed' || event.moment !== 'signal') return;
    for (const [stage, ids] of Object.entries(event.stages)) {
      for (const id of ids) this.#stages.set(id, stage as Stage);
    }
  }

  #settle(end: EventOf<Outcome>): void {
    const sent = this.#open[end.id];
    if (!sent) return;
    delete this.#open[end.id];
    (sent.retryOf === undefined ? this.#requests : this.#retries).add(sent, end);
    const life = end.type === 'answered' ? this.lifeAt(end.writtenMs ?? end.atMs, end.replica) : undefined;
    if (life) {
      life.upMs ??= end.writtenMs;
      life.lastServedMs = Math.max(life.lastServedMs ?? 0, end.writtenMs ?? 0);
    }
    if (end.type === 'rejected' && !this.#firstRejectedMs.has(end.status))
      this.#firstRejectedMs.set(end.status, end.atMs);
  }

  #addToLife(event: EventOf<LifeEvent>): void {
    const life = this.lives[event.generation - 1];
    if (!life) return;
    this.eventsHeld++;
    switch (event.type) {
      case 'listening':
        life.listeningMs ??= event.atMs;
        break;
      case 'ready':
        life.readyMs = event.atMs;
        life.upMs ??= event.atMs;
        break;
      case 'stopping':
        life.stopping = event;
        break;
      case 'signalled':
        life.signals.push(event);
        life.signalsFor ??= {};
        if (!life.signalsFor[event.reason]?.push(event)) life.signalsFor[event.reason] = [event];
        break;
      case 'overdue':
        life.overdue = event;
        break;
      case 'exited':
        life.exit = event;
        if (event.survivors?.some(({ listening }) => listening)) this.#squatters.push(life);
        break;
      case 'gone':
        life.goneMs = event.atMs;
        break;
      case 'decided':
        life.decided = event;
    }
  }
}
