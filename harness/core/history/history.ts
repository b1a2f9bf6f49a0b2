/** A run's events, indexed by request, generation and type. */

import { bisector } from 'd3-array';
import type { LazyList } from '../primitives/lazy-list.js';
import { type UnframedResponse, type Wholeness, wholenessOf } from './cut-responses.js';
import {
  type Ending,
  type EventOf,
  type EventType,
  type HistoryEvent,
  type Runtime,
  type SignalReason,
  type Stage,
  TIME_STEP_MS,
  type WorldName,
} from './events.js';
import { type Outcome, type Request, RequestTable } from './request-table.js';

/** `toMs` is Infinity until the span has ended. */
type OpenSpan = { readonly fromMs: number; toMs: number };

/** One generation of the worker. */
export interface GenerationRecord {
  readonly number: number;
  readonly replica: number;
  pid: number;
  /** The main process is PID 1 of a container, or of a namespace of its own. */
  readonly pid1?: true;
  readonly spawnedMs: number;
  listeningMs?: number;
  runtime?: Runtime;
  readyMs?: number;
  /** After the generation was first ready: when it failed its readiness probe. The last span may have no end. */
  unready?: OpenSpan[];
  /** When the child that held the port had ended, and no other listened yet. */
  withoutListener?: OpenSpan[];
  /** When the generation was first ready or answered. A short-lived generation can exit before it is seen to be ready. */
  upMs?: number;
  /** When the last request that the generation answered was written. */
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

const UP_EVENTS = ['pid1-found', 'listening', 'ready', 'unready', 'ready-again'] as const;
const GENERATION_EVENTS = [...UP_EVENTS, 'stopping', 'signalled', 'overdue', 'exited', 'gone', 'decided'] as const;
type GenerationEvent = (typeof GENERATION_EVENTS)[number];
const isOfGeneration = (event: HistoryEvent): event is EventOf<GenerationEvent> =>
  GENERATION_EVENTS.includes(event.type as GenerationEvent);

/** Event types that need no index, and are listed in order. */
type ListedType = Exclude<EventType, 'began' | 'ended' | 'service' | 'sent' | Outcome | 'spawned' | GenerationEvent>;

const ENDS_WORK: readonly EventType[] = ['audit-began', 'invariants-began', 'protocol-probe-began', 'new-worker-began'];
const KEPT_AFTER_WORK: readonly EventType[] = [
  'logged',
  'log-skipped',
  'effect',
  'audit-began',
  'audited',
  'invariants-began',
  'invariant-tried',
  'protocol-probed',
  'new-worker-began',
  'new-worker-tried',
  'ended',
];

const bySpawn = bisector(({ spawnedMs }: GenerationRecord) => spawnedMs);

export class History {
  world: WorldName;
  /** Absent unless the run was stretched. */
  stretch: number | undefined;
  /** Undefined if the history was cut off. */
  ending: Ending | undefined;
  /** The audit is no part of the run's time. */
  endMs = 0;
  /** How many events are held as objects. Requests are packed, and do not count. */
  eventsHeld = 0;
  readonly generations: GenerationRecord[] = [];
  /** Each service's own history, in the order of starting. */
  readonly services = new Map<string, History>();
  /** By request id, for the responses with no length that a signal or an exit met. Known once the run has ended. */
  wholeness: ReadonlyMap<number, Wholeness> = new Map();
  readonly #unframed: UnframedResponse[] = [];
  readonly #requests = new RequestTable();
  readonly #retries = new RequestTable();
  readonly #generationsByReplica = new Map<number, GenerationRecord[]>();
  /** Open requests by id. A Map that changes at every request keeps old entries alive until a full garbage collection. */
  readonly #open: Record<number, EventOf<'sent'>> = Object.create(null);
  readonly #listed = new Map<string, HistoryEvent[]>();
  readonly #stages = new Map<number, Stage>();
  readonly #firstRejectedMs = new Map<number, number>();
  /** Generations that exited and left a descendant holding the port. */
  readonly #orphansHoldingPort: GenerationRecord[] = [];
  /** Where `generationAt` looks first. Requests are judged in order of time, so most need no search. */
  #lastFound = 0;
  #workIsOver = false;

  constructor(world: WorldName = 'real') {
    this.world = world;
  }

  /** The requests that have ended, in the order of their ends. */
  get requests(): LazyList<Request> {
    return this.#requests.list;
  }

  /** Retries are kept apart, so that every count and finding is of first attempts. */
  get retries(): LazyList<Request> {
    return this.#retries.list;
  }

  /** Requests that were still open when the history ends. They have no outcome, and count toward nothing. */
  get unsettled(): number {
    return Object.keys(this.#open).length;
  }

  /** When the oldest request that is still open was sent. */
  get oldestOpenMs(): number {
    return Object.values(this.#open)[0]?.atMs ?? Infinity;
  }

  all<Type extends ListedType>(type: Type): readonly EventOf<Type>[] {
    return (this.#listed.get(type) ?? []) as unknown as EventOf<Type>[];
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
  generationOf({ sentMs, writtenMs, replica }: Request): GenerationRecord | undefined {
    const generation = this.generationAt(writtenMs ?? sentMs, replica);
    // On virtual time a write, an exit and the next spawn can share an instant. The new process has no listener yet.
    return generation && generation.spawnedMs === writtenMs
      ? (this.generationAt(writtenMs - TIME_STEP_MS, replica) ?? generation)
      : generation;
  }

  /** The generation that a request sent at this moment would have met. */
  generationAt(atMs: number, replica = 1): GenerationRecord | undefined {
    const generations = this.#generationsByReplica.get(replica) ?? [];
    const hadSpawned = (index: number): boolean => (generations[index]?.spawnedMs ?? Infinity) <= atMs;
    if (!hadSpawned(this.#lastFound) || hadSpawned(this.#lastFound + 1))
      this.#lastFound = bySpawn.right(generations, atMs) - 1;
    const newest = generations[this.#lastFound];
    if (newest?.listeningMs !== undefined) return newest;
    return (
      this.#orphansHoldingPort.find(
        (generation) =>
          generation.replica === replica && generation.spawnedMs <= atMs && atMs < (generation.goneMs ?? Infinity),
      ) ?? newest
    );
  }

  add(event: HistoryEvent): void {
    if (!this.#workIsOver) this.endMs = Math.max(this.endMs, event.atMs);
    else if (!KEPT_AFTER_WORK.includes(event.type)) return;
    // An audit may read the effects file. After that, a worker that is started for the harness's own questions must finish no item.
    else if (event.type === 'effect' && (this.#listed.has('invariants-began') || this.#listed.has('new-worker-began')))
      return;
    switch (event.type) {
      case 'began':
        this.world = event.world;
        this.stretch = event.stretch;
        break;
      case 'ended':
        this.ending = event;
        this.#dropCutResponses();
        break;
      case 'service':
        this.#addToService(event);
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
        this.#addGeneration(event);
        break;
      default:
        if (isOfGeneration(event)) this.#addToGeneration(event);
        else this.#addToList(event);
    }
  }

  #addGeneration({ generation: number, replica = 1, pid, pid1, atMs }: EventOf<'spawned'>): void {
    const generation: GenerationRecord = { number, replica, pid, pid1, spawnedMs: atMs, signals: [] };
    this.eventsHeld++;
    this.generations.push(generation);
    if (!this.#generationsByReplica.get(replica)?.push(generation))
      this.#generationsByReplica.set(replica, [generation]);
  }

  #addToService({ service, event }: EventOf<'service'>): void {
    const history = this.services.get(service) ?? new History(this.world);
    this.services.set(service, history);
    this.eventsHeld++;
    history.add(event);
  }

  #addToList(event: HistoryEvent): void {
    this.#workIsOver ||= ENDS_WORK.includes(event.type);
    if (event.type === 'unsendable') delete this.#open[event.id];
    else this.eventsHeld++;
    if (!this.#listed.get(event.type)?.push(event)) this.#listed.set(event.type, [event]);
    if (event.type === 'child-ended' && event.listening) this.#loseListener(event);
    if (event.type !== 'surveyed' || event.moment !== 'signal') return;
    for (const [stage, ids] of Object.entries(event.stages)) {
      for (const id of ids) this.#stages.set(id, stage as Stage);
    }
  }

  #loseListener({ generation: number, pid, atMs }: EventOf<'child-ended'>): void {
    const generation = this.generations[number - 1];
    if (!generation) return;
    // The process tree is polled, so a kill gives the better time.
    const kill = generation.signals.at(-1);
    const fromMs = kill?.signal === 'SIGKILL' && kill.pids.includes(pid) ? kill.atMs : atMs;
    generation.withoutListener ??= [];
    generation.withoutListener.push({ fromMs, toMs: Infinity });
  }

  #settle(end: EventOf<Outcome>): void {
    const sent = this.#open[end.id];
    if (!sent) return;
    delete this.#open[end.id];
    (sent.retryOf === undefined ? this.#requests : this.#retries).add(sent, end);
    const generation = end.type === 'answered' ? this.generationAt(end.writtenMs ?? end.atMs, end.replica) : undefined;
    if (generation) {
      generation.upMs ??= end.writtenMs;
      generation.lastServedMs = Math.max(generation.lastServedMs ?? 0, end.writtenMs ?? 0);
    }
    if (end.type === 'answered' && end.unframed) {
      const { id, status, atMs: endedMs, writtenMs = sent.atMs } = end;
      this.#unframed.push({ ...end.unframed, id, status, writtenMs, endedMs, generation });
    }
    if (end.type === 'rejected' && !this.#firstRejectedMs.has(end.status))
      this.#firstRejectedMs.set(end.status, end.atMs);
  }

  #dropCutResponses(): void {
    this.wholeness = wholenessOf(this.#unframed.splice(0));
    const cut = new Set([...this.wholeness].flatMap(([id, wholeness]) => (wholeness === 'cut' ? id : [])));
    this.#requests.markTruncated(cut);
    this.#retries.markTruncated(cut);
  }

  #addToGeneration(event: EventOf<GenerationEvent>): void {
    const generation = this.generations[event.generation - 1];
    if (!generation) return;
    this.eventsHeld++;
    switch (event.type) {
      case 'pid1-found':
        generation.pid = event.pid;
        break;
      case 'listening':
        generation.listeningMs ??= event.atMs;
        generation.runtime ??= event.runtime;
        endSpan(generation.withoutListener, event.atMs);
        break;
      case 'unready':
        generation.unready ??= [];
        generation.unready.push({ fromMs: event.atMs, toMs: Infinity });
        break;
      case 'ready-again':
        endSpan(generation.unready, event.atMs);
        break;
      case 'ready':
        generation.readyMs = event.atMs;
        generation.upMs ??= event.atMs;
        break;
      case 'stopping':
        generation.stopping = event;
        break;
      case 'signalled':
        generation.signals.push(event);
        generation.signalsFor ??= {};
        if (!generation.signalsFor[event.reason]?.push(event)) generation.signalsFor[event.reason] = [event];
        break;
      case 'overdue':
        generation.overdue = event;
        break;
      case 'exited':
        generation.exit = event;
        if (event.survivors?.some(({ listening }) => listening)) this.#orphansHoldingPort.push(generation);
        break;
      case 'gone':
        generation.goneMs = event.atMs;
        break;
      case 'decided':
        generation.decided = event;
    }
  }
}

function endSpan(spans: OpenSpan[] | undefined, atMs: number): void {
  const last = spans?.at(-1);
  if (last?.toMs === Infinity) last.toMs = atMs;
}
