/** Explains each request that was not answered: which generation it met, and what the loss is blamed on. */

import type { Stage } from '../../../core/history/events.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import type { Request } from '../../../core/history/request-table.js';
import type { LazyList } from '../../../core/primitives/lazy-list.js';
import type { Blame } from '../../../judge/loss-group.js';
import { FELL_TO, type FellTo } from '../../../judge/loss-group.js';
import { fellTo } from './fell-to.js';
import { lostItsState } from './flow-state.js';
import { serviceBlame } from './service-blame.js';

export interface Loss extends Blame {
  readonly request: Request;
  readonly generation: GenerationRecord | undefined;
  /** Undefined where no signal found the request open. */
  readonly stage: Stage | undefined;
}

const EVENTS = Object.keys(FELL_TO) as FellTo[];

/** The requests of a run that were not answered. */
export class Losses {
  readonly all: LazyList<Loss>;
  /** Each loss's `fellTo`, as an index into EVENTS. */
  readonly #events: Uint8Array;

  /** Each loss is blamed here, once, since the rules pass over the list many times. */
  constructor(history: History) {
    const lost = history.requests.filter(({ outcome }) => outcome !== 'answered');
    const services: Loss['service'][] = [];
    const [events, ofService] = [new Uint8Array(lost.length), new Uint16Array(lost.length)];
    for (let index = 0; index < lost.length; index++) {
      const { fellTo, service } = explainLoss(lost.at(index), history);
      events[index] = EVENTS.indexOf(fellTo);
      if (!services.includes(service)) services.push(service);
      ofService[index] = services.indexOf(service);
    }
    this.#events = events;
    this.all = lost.map((request, index) => ({
      request,
      generation: history.generationOf(request),
      fellTo: EVENTS[events[index] ?? 0] as FellTo,
      service: services[ofService[index] ?? 0],
      stage: history.stageOf(request),
    }));
  }

  /** The losses whose `fellTo` is one of these. */
  to(...events: readonly FellTo[]): LazyList<Loss> {
    const wanted = EVENTS.map((event) => events.includes(event));
    return this.all.where((index) => wanted[this.#events[index] ?? 0] === true);
  }
}

export function explainLoss(request: Request, history: History): Loss {
  const generation = history.generationOf(request);
  const withoutWorker = request.replica === 0 ? 'unrouted' : 'starting';
  const ofWorker = generation ? fellTo(request, generation, history) : withoutWorker;
  const ofService = request.outcome === 'answered' ? undefined : serviceBlame(request, generation, ofWorker, history);
  const blamed = ofService?.fellTo ?? ofWorker;
  return {
    request,
    generation,
    fellTo: lostItsState(request, blamed, history) ? 'state-lost' : blamed,
    service: ofService?.service,
    stage: history.stageOf(request),
  };
}
