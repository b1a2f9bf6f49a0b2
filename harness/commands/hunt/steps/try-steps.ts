/** Tries every fault on both sides of every step. */

import { LIMITS } from '../../../core/config/limits.js';
import { BadInputError } from '../../../core/primitives/bad-input.js';
import { formatNumber, pluralise } from '../../../core/primitives/format.js';
import { STEP_SOURCES } from '../../../core/world/steps.js';
import { requestLineOf } from '../../../engine/load/route.js';
import { portIn } from '../../../engine/supervisor/worker-schema.js';
import type { StatedDecision } from '../../../judge/verdict.js';
import type { StepCell, StepsSummary, TriedStep } from '../../../kinds/experiment/hunt-summary.js';
import { shown } from '../../../kinds/experiment/shown.js';
import type { Shard } from '../../../kinds/experiment/suite.js';
import type { Goal, HuntedExperiment } from '../goal.js';
import type { Trial } from '../trial.js';
import type { Trials } from '../trials.js';
import type { AskedSteps } from './asked.js';
import { type Cell, type StepTrial, trialsOf } from './cells.js';
import { failureAt } from './failure.js';
import type { FoundStep } from './found-steps.js';
import { type Recorded, recordSteps } from './record.js';
import { StepSchedules } from './schedules.js';
import { runsAtOnce, sideBySide } from './side-by-side.js';

const WARNINGS = ['exits-with-service', 'hangs-with-service'];
/** Once a run has failed, the time of so many like it is set aside to confirm that. */
const RUNS_TO_CONFIRM = 1.5;

export interface StepOptions {
  readonly asked: AskedSteps;
  readonly shard?: Shard;
  /** How much of the budget must be left for a search by timing. */
  readonly reservedMs: number;
  onRecorded?(steps: number, runs: number): void;
}

export interface StepsTried extends StatedDecision, Partial<StepsSummary> {
  readonly notTried: readonly string[];
  /** A failure that a run alone has confirmed. That run is kept. */
  readonly failure?: Trial;
}

type Outcome = Omit<TriedStep, keyof StepCell | 'sameAs'>;

export async function trySteps(trials: Trials, goal: Goal, options: StepOptions): Promise<StepsTried> {
  const { experiment } = trials;
  const { asked, shard } = options;
  const hasServices = experiment.plan.services.length > 0;
  const sources = STEP_SOURCES.filter((source) => (source === 'disk' ? asked.ofDisk : hasServices));
  const recorded = await recordSteps(trials, goal, sources, options.reservedMs);
  if ('verdict' in recorded) return { ...recorded, notTried: [] };
  const { steps } = recorded;
  if (steps.length > LIMITS.steps)
    throw new BadInputError(
      `${experiment.name} has ${formatNumber(steps.length)} steps, over the limit of ${LIMITS.steps}. Hunt one route at a time, or send smaller requests.`,
    );

  const all = trialsOf(steps, asked.has, experiment.plan.worker.effects);
  const own = all.filter((_, index) => !shard || index % shard.of === shard.index - 1);
  options.onRecorded?.(steps.length, own.length);
  const { outcomes, failure } = await runAll(
    trials,
    own,
    new StepSchedules(experiment, goal, recorded, all),
    recorded,
    options,
  );

  const cellOf = cellNamer(experiment, steps);
  const byNumber = (a: StepCell, b: StepCell): number => a.step - b.step;
  const tried = own.flatMap((trial) => {
    const outcome = outcomes.get(trial);
    return outcome
      ? trial.cells.map((cell) => ({
          ...cellOf(cell),
          ...outcome,
          ...(cell !== trial.at && { sameAs: cellOf(trial.at).step }),
        }))
      : [];
  });
  const stepsLeft = own.flatMap((trial) => (outcomes.has(trial) ? [] : trial.cells.map(cellOf)));
  const summary = { steps: tried.sort(byNumber), stepsLeft: stepsLeft.sort(byNumber) };
  return { ...summary, ...verdictOn(summary, recorded, all.length, failure), failure, notTried: recorded.notTried };
}

/** Runs side by side first. Whatever did not hold there is run again alone, where no other run can be the cause. */
async function runAll(
  trials: Trials,
  planned: readonly StepTrial[],
  schedules: StepSchedules,
  { steps, recordings }: Recorded,
  { reservedMs }: StepOptions,
): Promise<{ outcomes: Map<StepTrial, Outcome>; failure?: Trial }> {
  const { worker, services } = trials.experiment.plan;
  const outcomes = new Map<StepTrial, Outcome>();
  const note = (planned: StepTrial, trial: Trial): Outcome['outcome'] => {
    const outcome = outcomeOf(planned, steps, trial, schedules.waitsWholeTimeout(planned.at));
    outcomes.set(planned, outcome);
    return outcome.outcome;
  };
  const hasFixedPort = (worker.port ?? portIn(worker.env.PORT)) !== undefined || services.some(({ port }) => port);
  const most = Math.min(...recordings.map(({ history }) => runsAtOnce(history, hasFixedPort)));

  let confirmingMs = 0;
  // The longest go first, so that none is left to run alone at the end.
  const isLong = ({ at }: StepTrial): number => Number(schedules.waitsWholeTimeout(at));
  await sideBySide(most > 1 ? planned.toSorted((a, b) => isLong(b) - isLong(a)) : [], most, async (each, onEvent) => {
    if (trials.leftMs <= reservedMs + confirmingMs) return;
    const beganMs = trials.leftMs;
    const trial = await trials.runBeside(schedules.of(each.at), onEvent);
    const againMs = RUNS_TO_CONFIRM * (beganMs - trials.leftMs);
    if (trial && note(each, trial) === 'failed') confirmingMs = Math.min(confirmingMs || Infinity, againMs);
  });

  let failure: Trial | undefined;
  const withOutcome = (wanted: Outcome['outcome'] | undefined): StepTrial[] =>
    planned.filter((each) => outcomes.get(each)?.outcome === wanted);
  const killsFirst = (a: StepTrial, b: StepTrial): number =>
    Number(b.at.fault === 'kill') - Number(a.at.fault === 'kill');
  for (const each of [
    ...withOutcome('failed').sort(killsFirst),
    ...withOutcome('unclear'),
    ...withOutcome(undefined),
  ]) {
    const hadFailed = outcomes.get(each)?.outcome === 'failed';
    if (hadFailed ? failure : trials.leftMs <= reservedMs) continue;
    const trial = await trials.run(schedules.of(each.at));
    if (!trial) break;
    if (hadFailed && trial.outcome === 'held')
      outcomes.set(each, {
        outcome: 'unclear',
        reason: 'the goal was missed beside other runs, and held in a run alone',
      });
    else if (note(each, trial) === 'failed' && !failure) {
      failure = trial;
      trials.keep(trial);
    }
  }
  return { outcomes, failure };
}

function outcomeOf(planned: StepTrial, steps: readonly FoundStep[], trial: Trial, canShowHang: boolean): Outcome {
  const { outcome, reason, run, schedule } = trial;
  if (schedule.faults.length === 0) {
    const why =
      run.history.all('fault-failed')[0]?.why ?? (outcome === 'held' ? 'the step did not come in this run' : reason);
    return { outcome: 'unclear', reason: why };
  }
  if (outcome === 'failed') return { outcome, reason, failure: failureAt(planned, steps, trial) };
  const warnings = run.result.findings
    .filter(({ code }) => WARNINGS.includes(code) && (canShowHang || code !== 'hangs-with-service'))
    .map(({ code, message, fix, fixFor }) => ({ code, message, fix: fixFor?.text ?? fix }));
  return { outcome, reason, ...(warnings.length > 0 && { warnings }) };
}

function cellNamer(experiment: HuntedExperiment, steps: readonly FoundStep[]): (cell: Cell) => StepCell {
  const { load } = (shown(experiment) as HuntedExperiment).plan;
  return ({ step, side, fault }) => {
    const route = step.of && load[step.of.phase]?.routes.find(({ name }) => name === step.of?.route);
    const request = route && requestLineOf(route);
    const afterAnswer = (step.of && step.lateMs !== undefined) || undefined;
    return {
      step: steps.indexOf(step) + 1,
      route: route?.name ?? request ?? (experiment.kind === 'jobs' ? 'item' : 'put off'),
      request,
      label: step.label,
      afterAnswer,
      side,
      fault,
    };
  };
}

function verdictOn(
  { steps, stepsLeft }: StepsSummary,
  { doubts }: Recorded,
  planned: number,
  failure: Trial | undefined,
): StatedDecision {
  const failed = steps.filter((each) => each.failure);
  if (failure)
    return {
      verdict: 'fail',
      reasonCode: 'counterexample',
      reason: `the goal is missed at ${countSteps(failed)}: ${failure.reason}`,
    };
  const unclear = steps.filter(({ outcome }) => outcome === 'unclear');
  const [doubt] = doubts;
  if (doubt) return { verdict: 'inconclusive', reasonCode: 'invalid-evidence', reason: doubt };
  if (unclear[0])
    return {
      verdict: 'inconclusive',
      reasonCode: 'invalid-evidence',
      reason: `${countSteps(unclear)} gave no clear answer. At \`${unclear[0].label}\`, ${unclear[0].reason}`,
    };
  const reason =
    (failed.length > 0 &&
      `the budget ended before a failure at ${countSteps(failed)} could be confirmed. Raise --budget`) ||
    (stepsLeft.length > 0 &&
      `the budget ended with faults left to try at ${countSteps(stepsLeft)}. Raise --budget, or use --shard`) ||
    (planned === 0 && NO_STEPS) ||
    (steps.length === 0 && 'this shard has no step to try. Use fewer shards');
  return reason ? { verdict: 'inconclusive', reasonCode: 'too-little-tried', reason } : { verdict: 'pass' };
}

const NO_STEPS =
  'no step was seen at which these faults apply. The worker must reach a service through {NAME.url} or {NAME.port}, or change files under worker.data, which is {dir} by default';

const countSteps = (cells: readonly StepCell[]): string =>
  pluralise(new Set(cells.map(({ step }) => step)).size, 'step');
