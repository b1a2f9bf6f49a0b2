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
import { adviceOnBudget, type Budget } from './budget.js';
import { verdictOnControl } from './control.js';
import { coverageOfFaults, momentsOf, verdictOnCoverage } from './coverage.js';
import { workOf } from './cues.js';
import { ScheduleDrawer } from './draw.js';
import type { HuntedExperiment } from './goal.js';
import { describeGoal, goalOf, partSurvivingCrash } from './goal.js';
import type { Repertoire } from './repertoire.js';
import { checkAskedFaults, repertoiresFor } from './repertoire.js';
import { changedSettings, faultSettings, nameOfAction } from './schedule.js';
import { shrink } from './shrink/index.js';
import { askedSteps } from './steps/asked.js';
import { counterexampleAtStep } from './steps/counterexample.js';
import { goalUnder } from './steps/schedules.js';
import { type StepsTried, trySteps } from './steps/try-steps.js';
import type { JudgedRun, Trial } from './trial.js';
import type { Runner } from './trials.js';
import { Trials } from './trials.js';

/** Of the time that is left after the run with no fault, a search by timing gets at least this much. */
const TIMING_SHARE = 0.4;

export type HuntStage = 'control' | 'recording' | 'steps' | 'searching' | 'shrinking' | 'repeating';

export interface HuntOptions {
  readonly seed: number;
  readonly budget: Budget;
  /** The words of `--faults`. */
  readonly faults: readonly string[];
  readonly shard?: Shard;
  /** The worker is a real program, which may have steps. */
  readonly hasSteps?: boolean;
  /** No search by timing follows the steps. */
  readonly stepsOnly?: boolean;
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
    const atSteps = more.steps?.filter(({ sameAs }) => sameAs === undefined) ?? [];
    const counts = tally([...atSteps, ...records].map(({ outcome }) => outcome));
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

  const asked = askedSteps(options.faults, experiment, options.stepsOnly ?? false);
  const hasTiming = !options.stepsOnly && (options.faults.length === 0 || asked.ofTiming.length > 0);
  const atSteps = (): Promise<StepsTried> => {
    onStage?.('recording');
    const share = { isWholeHunt: !hasTiming, reservedMs: hasTiming ? trials.leftMs * TIMING_SHARE : 0 };
    return trySteps(trials, goal, { asked, shard, ...share, onRecorded: () => onStage?.('steps') });
  };
  const endAtSteps = ({
    verdict,
    reason,
    reasonCode,
    failure,
    steps,
    stepsLeft,
    notTried,
  }: StepsTried): Omit<Hunted<never>, 'run'> => ({
    verdict,
    reason,
    reasonCode,
    hunt: summary({
      steps,
      stepsLeft,
      notTried,
      goal: describeGoal(goalUnder('cut', goal)),
      counterexample: failure && counterexampleAtStep(experiment, failure),
    }),
  });
  if (!hasTiming) return endAtSteps(await atSteps());

  checkAskedFaults(asked.ofTiming, experiment);
  checkLoad(experiment);
  onStage?.('control');
  const control = await trials.run({ goal, faults: [], settings: {} });
  if (control) trials.keep(control);
  if (control?.outcome !== 'held') return { ...verdictOnControl(control), hunt: summary({}) };

  const triesSteps = options.hasSteps && asked.any && partSurvivingCrash(goal) !== undefined;
  const ofSteps = triesSteps ? await atSteps() : undefined;
  if (ofSteps?.failure) return endAtSteps(ofSteps);

  const { history } = control.run;
  const { repertoires, notTried: notByTiming } = repertoiresFor(experiment, goal, history, asked.ofTiming);
  const notAtSteps = ofSteps ? [...ofSteps.notTried, ...(ofSteps.reason ? [`every step: ${ofSteps.reason}`] : [])] : [];
  const notTried = [...notAtSteps, ...notByTiming];
  onStage?.('searching');
  const found = await searchForFailure(
    trials,
    repertoires,
    new ScheduleDrawer(experiment, history, repertoires),
    options,
  );
  const foundInTrial = records.length;
  if (found) onStage?.('shrinking');
  const failure = found && (await shrink(trials, found, () => onStage?.('repeating')));

  const { fromMs, toMs } = workOf(history);
  const workMs = Math.ceil(toMs - fromMs);
  const names = [...new Set(repertoires.flatMap(({ actions }) => actions.map(nameOfAction)))];
  const coverage = coverageOfFaults(records.slice(0, foundInTrial), names, workMs);
  const tried = {
    steps: ofSteps?.steps,
    stepsLeft: ofSteps?.stepsLeft,
    workMs,
    coverage,
    notTried,
    moments: momentsOf(records, failure?.trial.schedule.faults.length ?? 0),
  };
  if (!failure) {
    // A miss at a step that nothing has confirmed or cleared must not pass.
    const { verdict, reason, reasonCode } = ofSteps?.hasMiss
      ? ofSteps
      : verdictOnCoverage(records, coverage, adviceOnBudget(experiment));
    return { verdict, reason, reasonCode, hunt: summary(tried) };
  }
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
    const trial = await trials.run(drawer.draw(repertoire, random));
    if (trial?.outcome === 'failed' && trial.schedule.faults.length > 0) {
      trials.keep(trial);
      return trial;
    }
    if (trial) drawer.learnFrom(trial, repertoire);
  }
  return undefined;
}

function checkLoad(experiment: HuntedExperiment): void {
  const index = experiment.plan.load.findIndex(({ start }) => start.on === 'signalled' || start.on === 'restarted');
  if (index < 0 || experiment.kind !== 'http') return;
  const path = [...phasePath(experiment.settings, index), 'start'];
  const message = `waits for one of the experiment's own faults, which a hunt sets aside. Add --set '${writeKeyPath(path)}='.`;
  throw new BadInputError(problemAt(experiment, path, message));
}
