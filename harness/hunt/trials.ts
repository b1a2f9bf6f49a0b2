import type { Experiment } from '../experiment/experiment.js';
import type { Budget } from './budget.js';
import type { TrialRecord } from './coverage.js';
import { momentsOfTrial } from './coverage.js';
import type { HuntedExperiment } from './goal.js';
import type { Schedule } from './schedule.js';
import { scheduledExperiment } from './schedule.js';
import type { JudgedRun, Trial } from './trial.js';
import { trialOf } from './trial.js';

/** How a hunt makes runs, and lets go of those that it does not keep. */
export interface Runner<Run extends JudgedRun> {
  /** Undefined once the hunt is interrupted or out of time. */
  run(experiment: Experiment): Promise<Run | undefined>;
  discard(run: Run): void;
}

const MOST_ATTEMPTS = 3;

/** Makes a hunt's runs within its budget. Only the run that was last kept stays stored. */
export class Trials<Run extends JudgedRun = JudgedRun> {
  readonly records: TrialRecord[] = [];
  readonly experiment: HuntedExperiment;
  /** The runner has refused a run. */
  stopped = false;
  kept: Trial<Run> | undefined;
  readonly #runner: Runner<Run>;
  readonly #budget: Budget;
  #latest: Run | undefined;

  constructor(experiment: HuntedExperiment, runner: Runner<Run>, budget: Budget) {
    [this.experiment, this.#runner, this.#budget] = [experiment, runner, budget];
  }

  hasTimeFor(runs: number): boolean {
    return !this.stopped && this.#budget.allows(runs);
  }

  /** A miss that is in doubt is tried again. */
  async run(schedule: Schedule, attempt = 1): Promise<Trial<Run> | undefined> {
    this.release();
    const run = await this.#runner.run(scheduledExperiment(this.experiment, schedule));
    [this.#latest, this.stopped] = [run, run === undefined];
    if (!run) return undefined;
    const trial = trialOf(schedule, run);
    this.#budget.charge(run.history);
    const again = trial.doubt !== undefined && attempt < MOST_ATTEMPTS && this.hasTimeFor(1);
    if (schedule.faults.length > 0)
      this.records.push({
        outcome: trial.outcome,
        reason: trial.reason,
        doubted: trial.doubt !== undefined && !again,
        ...momentsOfTrial(trial),
      });
    if (!again) return trial;
    const deadlineTimes = (schedule.deadlineTimes ?? 1) * (trial.doubt === 'deadline' ? 2 : 1);
    return this.run({ ...trial.schedule, deadlineTimes }, attempt + 1);
  }

  /** For the trial that `run` has just given. */
  keep(trial: Trial<Run>): void {
    if (this.kept) this.#runner.discard(this.kept.run);
    [this.kept, this.#latest] = [trial, undefined];
  }

  /** Discards the latest run, unless that was kept. */
  release(): void {
    if (this.#latest) this.#runner.discard(this.#latest);
    this.#latest = undefined;
  }
}
