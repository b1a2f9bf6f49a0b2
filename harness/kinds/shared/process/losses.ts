/** Explains each request that was not answered: which generation it met, and which event it fell to. */

import type { Cause, Stage } from '../../../history/events.js';
import type { GenerationRecord, History } from '../../../history/history.js';
import type { Request } from '../../../history/request-table.js';
import { countRequests, formatList, formatNumber, requestsWere } from '../../../primitives/format.js';
import type { LazyList } from '../../../primitives/lazy-list.js';
import { FELL_TO, type FellTo, fellTo } from './fell-to.js';

export { FELL_TO, type FellTo };

export interface Loss {
  readonly request: Request;
  readonly generation: GenerationRecord | undefined;
  readonly fellTo: FellTo;
  /** Undefined where no signal found the request open. */
  readonly stage: Stage | undefined;
}

const EVENTS = Object.keys(FELL_TO) as FellTo[];

/** The requests of a run that were not answered. */
export class Losses {
  readonly all: LazyList<Loss>;
  /** What each fell to, as its place in EVENTS. */
  readonly #events: Uint8Array;

  constructor(history: History) {
    this.all = history.requests
      .filter(({ outcome }) => outcome !== 'answered')
      .map((request) => explainLoss(request, history));
    this.#events = new Uint8Array(this.all.length);
    let index = 0;
    for (const { fellTo } of this.all) this.#events[index++] = EVENTS.indexOf(fellTo);
  }

  /** Those that fell to one of these events. */
  to(...events: readonly FellTo[]): LazyList<Loss> {
    const wanted = EVENTS.map((event) => events.includes(event));
    return this.all.where((index) => wanted[this.#events[index] ?? 0] === true);
  }
}

export function explainLoss(request: Request, history: History): Loss {
  const generation = history.generationOf(request);
  const withoutWorker = request.replica === 0 ? 'unrouted' : 'starting';
  return {
    request,
    generation,
    fellTo: generation ? fellTo(request, generation, history) : withoutWorker,
    stage: history.stageOf(request),
  };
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
  for (const { request, generation, fellTo, stage } of losses) {
    const { id, outcome, cause, status, plannedMs, endedMs } = request;
    yield {
      id,
      outcome,
      cause,
      status,
      stage,
      replica: request.replica,
      generation: generation?.number ?? null,
      fellTo,
      plannedMs,
      endedMs,
    };
  }
}

/** What happened to the load, in a sentence. */
export function summarise(sent: number, groups: readonly LossGroup[]): string {
  if (sent === 0) return 'No request was sent.';
  if (groups.length === 0)
    return sent === 1 ? 'The one request was answered.' : `All ${countRequests(sent)} were answered.`;
  const counts = new Map<string, number>();
  for (const { outcome, status, fellTo, count } of groups) {
    const fate = `${outcome}${status === undefined ? '' : ` with ${status}`} ${FELL_TO[fellTo]}`;
    counts.set(fate, (counts.get(fate) ?? 0) + count);
  }
  const parts = [...counts].map(
    ([fate, count], index) => `${index === 0 ? requestsWere(count) : formatNumber(count)} ${fate}`,
  );
  return `${formatList(parts)}.`;
}
