/** What a worker does with no request, such as pings and polls. */

import type { EventOf } from '../../../core/history/events.js';
import type { Span } from '../../../core/primitives/span.js';
import { tally } from '../../../core/primitives/statistics.js';
import { isUpkeep } from '../../../core/world/steps.js';

export type StepEvent = EventOf<'step'>;

/** Background that would fall into a request by chance more often than this cannot be told from the request's own steps. */
const RARELY = 0.25;

export class Background {
  readonly #counts: ReadonlyMap<string, number>;
  /** Labels that follow themselves, as a poll of one command does. */
  readonly #looping: ReadonlySet<string>;
  readonly #watchedMs: number;

  /** `idle` are the steps of `watchedMs` with no work. */
  constructor(idle: readonly StepEvent[], watchedMs: number) {
    this.#counts = tally(idle.map(({ label }) => label));
    this.#looping = new Set(idle.flatMap(({ label, follows }) => (label === follows ? label : [])));
    this.#watchedMs = watchedMs;
  }

  /** The worker looks for work on a timer. */
  get polls(): boolean {
    return [...this.#counts.keys()].some((label) => !isUpkeep({ label }));
  }

  has(label: string | undefined): boolean {
    return label !== undefined && this.#counts.has(label);
  }

  /** A poller's COMMIT is told from a request's by the exchange before it. */
  contextOf({ label, follows }: StepEvent): string | undefined {
    return this.has(label) && !this.#looping.has(label) && !this.has(follows) ? follows : undefined;
  }

  /** Whether a step can be taken for that of the request which was open during this span. */
  mayBelongTo(step: StepEvent, { fromMs, toMs }: Span): boolean {
    if (!this.has(step.label)) return true;
    const byChance = ((this.#counts.get(step.label) ?? 0) * (toMs - fromMs)) / this.#watchedMs;
    return step.atMs <= toMs && (byChance < RARELY || this.contextOf(step) !== undefined);
  }
}
