import type { History } from '../../core/history/history.js';
import type { HuntedExperiment } from './goal.js';

/** What a simulated run is charged. It is more than one takes on an idle machine, so the hunt ends within its budget there. */
const SIMULATED_COST_MS = { run: 25, event: 0.02 } as const;

/** For a hunt that had time for too few runs. */
export const adviceOnBudget = (experiment: HuntedExperiment): string =>
  experiment.kind === 'jobs' && experiment.plan.quietMs === undefined
    ? 'Each run waited for the deadline, so set quiet. Or raise --budget'
    : 'Raise --budget';

/** A hunt's time. Simulated runs are charged by their size, so that one seed gives one result on any machine. */
export class Budget {
  readonly #totalMs: number;
  readonly #nowMs: () => number;
  readonly #beganMs: number;
  #chargedMs = 0;
  #lastRunMs = 0;

  constructor(totalMs: number, nowMs: () => number) {
    [this.#totalMs, this.#nowMs, this.#beganMs] = [totalMs, nowMs, nowMs()];
  }

  /** Whether this many more runs like the last one would fit. */
  allows(runs: number): boolean {
    return this.#chargedMs + runs * this.#lastRunMs <= this.#totalMs;
  }

  /** In the real world. */
  get leftMs(): number {
    return this.#totalMs - (this.#nowMs() - this.#beganMs);
  }

  /** For time that went to runs of another sort, which say nothing about the next one. */
  chargeElapsed(): void {
    this.#chargedMs = this.#nowMs() - this.#beganMs;
  }

  charge({ world, eventsHeld, requests }: History): void {
    const ofSimulation = SIMULATED_COST_MS.run + SIMULATED_COST_MS.event * (eventsHeld + 2 * requests.length);
    this.#lastRunMs = world === 'simulated' ? ofSimulation : this.#nowMs() - this.#beganMs - this.#chargedMs;
    this.#chargedMs += this.#lastRunMs;
  }
}
