import type { Sink } from '../../core/history/events.js';
import type { Policy } from '../../judge/policy.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { Budget } from './budget.js';
import type { TrialRecord } from './coverage.js';
import { momentsOfTrial } from './coverage.js';
import type { HuntedExperiment } from './goal.js';
import type { Schedule } from './schedule.js';
import { scheduledExperiment } from './schedule.js';
import type { JudgedRun, Trial } from './trial.js';
import { policyOf, trialOf } from './trial.js';

/** How a hunt makes runs, and lets go of those that it does not keep. */
export interface Runner<Run extends JudgedRun> {
  /** Undefined once the hunt is interrupted or out of time. */
  run(experiment: Experiment, policy: Policy, beside?: { readonly onEvent: Sink }): Promise<Run | undefined>;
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

  get leftMs(): number {
    return this.#budget.leftMs;
  }

  /** One attempt, which may overlap others. Its run is not stored, and cannot be kept. */
  async runBeside(schedule: Schedule, onEvent: Sink): Promise<Trial<Run> | undefined> {
    const run = await this.#runner.run(scheduledExperiment(this.experiment, schedule), policyOf(schedule), { onEvent });
    this.#budget.chargeElapsed();
    if (run) this.#runner.discard(run);
    return run && trialOf(schedule, run);
  }

  /** A trial that is in doubt is tried again. The doubt stays on record until an attempt settles it. */
  async run(schedule: Schedule): Promise<Trial<Run> | undefined> {
    const doubted: TrialRecord[] = [];
    for (let next = schedule; ; ) {
      const trial = await this.#attempt(next);
      if (!trial) return undefined;
      // Noise can hide a fault as well as fake one.
      const wasBusy = trial.run.result.disturbance.state === 'disturbed';
      const mayHide = trial.outcome === 'held' && wasBusy && doubted.some(({ doubt }) => doubt === 'machine');
      const isSettled = trial.doubt === undefined && !mayHide;
      const record = { outcome: trial.outcome, reason: trial.reason, doubt: trial.doubt, ...momentsOfTrial(trial) };
      if (schedule.faults.some(({ cue }) => cue.on !== 'step')) this.records.push(record);
      if (isSettled) for (const earlier of doubted) earlier.doubt = undefined;
      doubted.push(record);
      if (isSettled || doubted.length === MOST_ATTEMPTS || !this.hasTimeFor(1)) return trial;
      const deadlineTimes = (next.deadlineTimes ?? 1) * (trial.doubt === 'deadline' ? 2 : 1);
      next = { ...trial.schedule, deadlineTimes };
    }
  }

  async #attempt(schedule: Schedule): Promise<Trial<Run> | undefined> {
    this.release();
    const run = await this.#runner.run(scheduledExperiment(this.experiment, schedule), policyOf(schedule));
    [this.#latest, this.stopped] = [run, run === undefined];
    if (run) this.#budget.charge(run.history);
    return run && trialOf(schedule, run);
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
