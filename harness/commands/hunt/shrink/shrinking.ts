import type { Schedule, TimedFault } from '../schedule.js';
import { faultSettings } from '../schedule.js';
import type { JudgedRun, Trial } from '../trial.js';
import type { Trials } from '../trials.js';

/** Shrinking stops while there is still time for this many runs, to count how often the failure repeats. */
const RESERVED_RUNS = 3;

const keyOf = ({ faults, settings }: Schedule): string => JSON.stringify([faults.map(faultSettings), settings]);

/** The smallest failure so far. A schedule takes its place by failing in the same way. */
export class Shrinking<Run extends JudgedRun = JudgedRun> {
  best: Trial<Run>;
  /** False once a schedule has gone untried for lack of time. */
  isComplete = true;
  readonly trials: Trials<Run>;
  /** A simulated run always comes out the same. */
  readonly isExact: boolean;
  readonly #missed: readonly string[];
  /** How many more runs each schedule may get, once one has not failed. */
  readonly #runsLeft = new Map<string, number>();

  constructor(trials: Trials<Run>, found: Trial<Run>) {
    [this.trials, this.best, this.isExact] = [trials, found, found.run.history.world === 'simulated'];
    this.#missed = found.missed;
  }

  failsAlike({ outcome, missed }: Trial): boolean {
    return outcome === 'failed' && missed.some((name) => this.#missed.includes(name));
  }

  /** Takes the changed schedule if it fails `times` times in a row. */
  async take(change: Partial<Schedule>, times = 1): Promise<boolean> {
    const schedule = { ...this.best.schedule, deadlineTimes: 1, ...change };
    const key = keyOf(schedule);
    if (this.#runsLeft.get(key) === 0) return false;
    this.isComplete &&= this.trials.hasTimeFor(RESERVED_RUNS + 1);
    const trial = this.isComplete ? await this.trials.run(schedule) : undefined;
    this.isComplete &&= trial !== undefined;
    if (!trial) return false;
    if (!this.failsAlike(trial) || trial.schedule.faults.length === 0) {
      // A real failure need not repeat, but a second run adds nothing where no fault came at all.
      const mayDiffer = !this.isExact && !this.#runsLeft.has(key) && trial.schedule.faults.length > 0;
      this.#runsLeft.set(key, Number(mayDiffer));
      return false;
    }
    if (times > 1 && !this.isExact) return this.take(change, times - 1);
    this.best = trial;
    this.trials.keep(trial);
    return true;
  }

  /** Takes the first of these lists of faults that fails. Lists that are the same are tried once. */
  async takeFirst(candidates: readonly (readonly TimedFault[])[], times = 1): Promise<boolean> {
    const { schedule } = this.best;
    const distinct = new Map(candidates.map((faults) => [keyOf({ ...schedule, faults }), faults]));
    distinct.delete(keyOf(schedule));
    for (const faults of distinct.values()) if (await this.take({ faults }, times)) return true;
    return false;
  }
}
