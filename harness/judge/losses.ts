/** Explains each request that was not answered: which generation it met, and which event it fell to. */

import type { Cause, SignalReason, Stage } from '../history/events.js';
import type { Ledger, Life } from './ledger.js';
import { failedToStart, fatalSecondSignal, frozenSpans, signalFor, stopSignal } from './life.js';
import type { LongList } from './long-list.js';
import type { Request } from './request-table.js';
import { grouped, listed, requests, requestsWere } from './wording.js';

/** Each event that a request can fall to, and how a sentence says so. */
export const FELL_TO = {
  starting: 'while the worker was starting',
  'failed-start': 'while the worker was failing to start',
  'restart-delay': 'during the restart delay',
  'gave-up': 'after the supervisor gave up',
  down: 'after the worker had exited',
  unrouted: 'while no replica was ready',
  'tree-kill': 'when the main process exited and took its descendants with it',
  crash: 'when the worker exited by itself',
  kill: 'when the worker was killed',
  signal: 'when a signal ended the worker',
  'memory-kill': 'when the worker was killed for its memory',
  stop: 'as the worker acted on its stop signal',
  'grace-kill': 'when the grace ran out and SIGKILL ended the worker',
  freeze: 'while the worker was frozen',
  hang: 'by a worker that was failing its liveness probe',
  none: 'while the worker was up, with no fault to blame',
} as const;
export type FellTo = keyof typeof FELL_TO;

/** Sockets close before the exit is seen, and a process may clean up in between. */
const EXIT_FOLLOWS_WITHIN_MS = 1000;

const KILLS: readonly (readonly [SignalReason, FellTo])[] = [
  ['memory', 'memory-kill'],
  ['kill', 'kill'],
  ['grace', 'grace-kill'],
  ['survivors', 'tree-kill'],
];

export interface Loss {
  readonly request: Request;
  readonly life: Life | undefined;
  readonly fellTo: FellTo;
  /** Undefined where no signal found the request open. */
  readonly stage: Stage | undefined;
}

const EVENTS = Object.keys(FELL_TO) as FellTo[];

/** The requests of a run that were not answered. */
export class Losses {
  readonly all: LongList<Loss>;
  /** What each fell to, as its place in EVENTS. */
  readonly #events: Uint8Array;

  constructor(ledger: Ledger) {
    this.all = ledger.requests
      .filter(({ outcome }) => outcome !== 'answered')
      .map((request) => explainLoss(request, ledger));
    this.#events = new Uint8Array(this.all.length);
    let index = 0;
    for (const { fellTo } of this.all) this.#events[index++] = EVENTS.indexOf(fellTo);
  }

  /** Those that fell to one of these events. */
  to(...events: readonly FellTo[]): LongList<Loss> {
    const wanted = EVENTS.map((event) => events.includes(event));
    return this.all.where((index) => wanted[this.#events[index] ?? 0] === true);
  }
}

export function explainLoss(request: Request, ledger: Ledger): Loss {
  const life = ledger.lifeAt(request.writtenMs ?? request.sentMs, request.replica);
  const withoutWorker = request.replica === 0 ? 'unrouted' : 'starting';
  return { request, life, fellTo: life ? fellTo(request, life) : withoutWorker, stage: ledger.stageOf(request) };
}

function fellTo(request: Request, life: Life): FellTo {
  const { exit, upMs = Infinity } = life;
  const beganMs = request.writtenMs ?? request.sentMs;
  if (exit && exit.atMs <= beganMs) return afterExit(life);
  if (failedToStart(life)) return 'failed-start';

  const by = (event: { readonly atMs: number } | undefined): boolean =>
    event !== undefined && event.atMs <= request.endedMs;
  const broken = request.outcome === 'dropped' && request.cause !== 'timeout' && request.cause !== 'malformed';
  if (life.stopping?.reason === 'liveness' && (by(life.stopping) || request.cause === 'timeout')) return 'hang';
  if (beganMs < upMs && (request.cause === 'refused' || request.outcome === 'rejected')) return 'starting';

  const kill = broken ? KILLS.find(([reason]) => by(signalFor(life, reason))) : undefined;
  if (kill) return kill[1];
  if (frozenSpans(life).some(({ fromMs, toMs }) => fromMs <= request.endedMs && beganMs < toMs)) return 'freeze';
  if (by(stopSignal(life))) return broken && by(fatalSecondSignal(life)) ? 'signal' : 'stop';

  const exitFollows = broken && exit !== undefined && exit.atMs - request.endedMs <= EXIT_FOLLOWS_WITHIN_MS;
  const lastSignal = life.signals.findLast(({ reason }) => reason !== 'freeze' && reason !== 'thaw');
  if (!exitFollows || (lastSignal && !by(lastSignal))) return 'none';
  return lastSignal?.signal === exit.signal || (exit.code === 0 && lastSignal) ? 'signal' : 'crash';
}

function afterExit({ decided, stopping }: Life): FellTo {
  if (decided?.decision === 'give-up') return 'gave-up';
  if (decided?.decision === 'restart') return decided.delayMs > 0 ? 'restart-delay' : 'starting';
  return stopping?.reason === 'replace' ? 'starting' : 'down';
}

/** Losses that are alike but for their generation and time. */
export interface LossGroup {
  readonly count: number;
  readonly outcome: 'rejected' | 'dropped';
  readonly cause?: Cause;
  readonly status?: number;
  readonly stage?: Stage;
  readonly fellTo: FellTo;
}

/** Largest first. */
export function groupLosses(losses: Iterable<Loss>): LossGroup[] {
  const groups = new Map<string, LossGroup & { count: number }>();
  for (const { request, fellTo, stage } of losses) {
    const { cause, status } = request;
    const key = `${cause ?? status} ${fellTo} ${stage}`;
    const group = groups.get(key) ?? {
      count: 0,
      outcome: cause ? 'dropped' : 'rejected',
      cause,
      status,
      stage,
      fellTo,
    };
    group.count++;
    groups.set(key, group);
  }
  return [...groups.values()].sort((a, b) => b.count - a.count);
}

export function* lossRecords(losses: Iterable<Loss>): Iterable<object> {
  for (const { request, life, fellTo, stage } of losses) {
    const { id, outcome, cause, status, plannedMs, endedMs } = request;
    yield {
      id,
      outcome,
      cause,
      status,
      stage,
      replica: request.replica,
      generation: life?.generation ?? null,
      fellTo,
      plannedMs,
      endedMs,
    };
  }
}

/** What happened to the load, in a sentence. */
export function summarise(sent: number, groups: readonly LossGroup[]): string {
  if (sent === 0) return 'No request was sent.';
  if (groups.length === 0) return sent === 1 ? 'The one request was answered.' : `All ${requests(sent)} were answered.`;
  const counts = new Map<string, number>();
  for (const { outcome, status, fellTo, count } of groups) {
    const fate = `${outcome}${status === undefined ? '' : ` with ${status}`} ${FELL_TO[fellTo]}`;
    counts.set(fate, (counts.get(fate) ?? 0) + count);
  }
  const parts = [...counts].map(
    ([fate, count], index) => `${index === 0 ? requestsWere(count) : grouped(count)} ${fate}`,
  );
  return `${listed(parts)}.`;
}
