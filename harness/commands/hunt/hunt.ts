import { problemAt } from '../../core/config/problems.js';
import { maskedSettings } from '../../core/config/secrets/settings.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { shortDigest } from '../../core/primitives/digest.js';
import { pluralise } from '../../core/primitives/format.js';
import { writeKeyPath } from '../../core/primitives/key-path.js';
import { seededRandom } from '../../core/primitives/random.js';
import { tally } from '../../core/primitives/statistics.js';
import { phasePath } from '../../engine/load/plan.js';
import type { StatedDecision } from '../../judge/verdict.js';
import type { HuntSummary } from '../../kinds/experiment/hunt-summary.js';
import type { Shard } from '../../kinds/experiment/suite.js';
import type { Budget } from './budget.js';
import { coverageOfFaults, momentsOf, verdictOnCoverage } from './coverage.js';
import { workOf } from './cues.js';
import type { Aiming } from './draw.js';
import { ScheduleDrawer } from './draw.js';
import type { HuntedExperiment } from './goal.js';
import { describeGoal, goalOf } from './goal.js';
import type { Repertoire } from './repertoire.js';
import { checkAskedFaults, repertoiresFor } from './repertoire.js';
import { changedSettings, faultSettings, nameOfAction } from './schedule.js';
import { shrink } from './shrink/index.js';
import type { JudgedRun, Trial } from './trial.js';
import type { Runner } from './trials.js';
import { Trials } from './trials.js';

export type HuntStage = 'control' | 'searching' | 'shrinking' | 'repeating';

export interface HuntOptions {
  readonly seed: number;
  readonly budget: Budget;
  /** The words of `--faults`. */
  readonly faults: readonly string[];
  readonly shard?: Shard;
  readonly aiming?: Aiming;
  onStage?(stage: HuntStage): void;
}

export interface Hunted<Run> extends StatedDecision {
  readonly hunt: HuntSummary;
  /** The counterexample's run, or else the run with no fault. Undefined if even that did not finish. */
  readonly run?: Run;
}

/** Checks the goal with no fault, searches for faults that break it, and shrinks the first failure. */
export async function hunt<Run extends JudgedRun>(
  experiment: HuntedExperiment,
  runner: Runner<Run>,
  options: HuntOptions,
): Promise<Hunted<Run>> {
  const trials = new Trials(experiment, runner, options.budget);
  try {
    return { ...(await huntWith(trials, options)), run: trials.kept?.run };
  } finally {
    trials.release();
  }
}

async function huntWith(trials: Trials, options: HuntOptions): Promise<Omit<Hunted<never>, 'run'>> {
  const { seed, shard, onStage } = options;
  const { experiment, records } = trials;
  const goal = goalOf(experiment);
  const summary = (more: Partial<HuntSummary>): HuntSummary => {
    const counts = tally(records.map(({ outcome }) => outcome));
    const trialCounts = { held: 0, failed: 0, unclear: 0, ...Object.fromEntries(counts) };
    return {
      goal: describeGoal(goal),
      seed,
      shard,
      trials: trialCounts,
      workMs: 0,
      coverage: [],
      notTried: [],
      moments: [],
      ...more,
    };
  };

  checkAskedFaults(options.faults, experiment);
  checkLoad(experiment);
  onStage?.('control');
  const control = await trials.run({ goal, faults: [], settings: {} });
  if (control) trials.keep(control);
  if (control?.outcome !== 'held') return { ...verdictOnControl(control), hunt: summary({}) };

  const { history } = control.run;
  const { repertoires, notTried } = repertoiresFor(experiment, goal, history, options.faults);
  onStage?.('searching');
  const found = await searchForFailure(
    trials,
    repertoires,
    new ScheduleDrawer(experiment, history, options.aiming ?? 'aimed'),
    options,
  );
  const foundInTrial = records.length;
  if (found) onStage?.('shrinking');
  const failure = found && (await shrink(trials, found, () => onStage?.('repeating')));

  const { fromMs, toMs } = workOf(history);
  const workMs = Math.ceil(toMs - fromMs);
  const names = [...new Set(repertoires.flatMap(({ actions }) => actions.map(nameOfAction)))];
  const coverage = coverageOfFaults(records.slice(0, foundInTrial), names, workMs);
  const tried = { workMs, coverage, notTried, moments: momentsOf(records, failure?.trial.schedule.faults.length ?? 0) };
  if (!failure) return { ...verdictOnCoverage(records, coverage), hunt: summary(tried) };
  const {
    trial: { schedule, reason },
    ...counts
  } = failure;
  return {
    verdict: 'fail',
    reasonCode: 'counterexample',
    reason: `under ${pluralise(schedule.faults.length, 'fault')}, ${reason}`,
    hunt: summary({
      ...tried,
      counterexample: {
        faults: maskedSettings(schedule.faults.map(faultSettings), experiment.secrets, ['faults']),
        settings: changedSettings(experiment, schedule),
        expect: schedule.goal,
        ...counts,
        foundInTrial,
      },
    }),
  };
}

async function searchForFailure(
  trials: Trials,
  repertoires: readonly Repertoire[],
  drawer: ScheduleDrawer,
  { seed, shard }: HuntOptions,
): Promise<Trial | undefined> {
  for (let index = 0; trials.hasTimeFor(1); index++) {
    // Each run has a generator of its own, and no two shards share one.
    const random = seededRandom(
      Number.parseInt(shortDigest(`${seed} ${index * (shard?.of ?? 1) + (shard?.index ?? 1)}`), 16),
    );
    const repertoire = repertoires[index % repertoires.length] as Repertoire;
    const trial = await trials.run(drawer.draw(repertoire, Math.floor(index / repertoires.length), random));
    if (trial?.outcome === 'failed' && trial.schedule.faults.length > 0) {
      trials.keep(trial);
      return trial;
    }
    if (trial) drawer.learnFrom(trial.run.history);
  }
  return undefined;
}

function verdictOnControl(control: Trial | undefined): StatedDecision {
  if (!control)
    return {
      verdict: 'inconclusive',
      reasonCode: 'too-little-tried',
      reason: 'the run with no fault did not finish within the budget. Raise --budget',
    };
  const { verdict, reason, reasonCode } = control.run.result;
  if (verdict === 'error') return { verdict, reason, reasonCode };
  return {
    verdict: 'inconclusive',
    reasonCode: 'missed-without-fault',
    reason:
      control.outcome === 'failed'
        ? `the goal is missed with no fault: ${control.reason}. Fix that first, or give a --goal that holds without the experiment's own faults`
        : `the run with no fault does not show that the goal holds: ${control.reason}`,
  };
}

function checkLoad(experiment: HuntedExperiment): void {
  const index = experiment.plan.load.findIndex(({ start }) => start.on === 'signalled' || start.on === 'restarted');
  if (index < 0 || experiment.kind !== 'http') return;
  const path = [...phasePath(experiment.settings, index), 'start'];
  const message = `waits for one of the experiment's own faults, which a hunt sets aside. Add --set '${writeKeyPath(path)}='.`;
  throw new BadInputError(problemAt(experiment, path, message));
}
