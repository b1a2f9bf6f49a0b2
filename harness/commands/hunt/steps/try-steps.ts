/** Tries every fault on both sides of every step. */

import { LIMITS } from '../../../core/config/limits.js';
import { BadInputError } from '../../../core/primitives/bad-input.js';
import { formatNumber } from '../../../core/primitives/format.js';
import { STEP_SOURCES } from '../../../core/world/steps.js';
import { requestLineOf } from '../../../engine/load/route.js';
import type { StatedDecision } from '../../../judge/verdict.js';
import type { StepCell, StepsSummary } from '../../../kinds/experiment/hunt-summary.js';
import { shown } from '../../../kinds/experiment/shown.js';
import type { Shard } from '../../../kinds/experiment/suite.js';
import { adviceOnBudget } from '../budget.js';
import type { Goal, HuntedExperiment } from '../goal.js';
import type { Trials } from '../trials.js';
import type { AskedSteps } from './asked.js';
import { type Cell, faultsAtSteps, trialsOf } from './cells.js';
import type { FoundStep } from './found-steps.js';
import { recordSteps, type StepsShare } from './record.js';
import { runTrials, type TrialsRun } from './run-trials.js';
import { StepSchedules } from './schedules.js';
import { verdictOnSteps } from './verdict.js';

export interface StepOptions extends StepsShare {
  readonly asked: AskedSteps;
  readonly shard?: Shard;
  onRecorded?(): void;
}

export interface StepsTried extends StatedDecision, Partial<StepsSummary>, Partial<Omit<TrialsRun, 'outcomes'>> {
  readonly notTried: readonly string[];
}

export async function trySteps(trials: Trials, goal: Goal, options: StepOptions): Promise<StepsTried> {
  const { experiment } = trials;
  const { asked, shard, reservedMs, isWholeHunt } = options;
  const hasServices = experiment.plan.services.length > 0;
  const sources = STEP_SOURCES.filter((source) => (source === 'disk' ? asked.ofDisk : hasServices));
  const recorded = await recordSteps(trials, goal, sources, options);
  if ('verdict' in recorded) return { ...recorded, notTried: [] };
  const { steps } = recorded;
  if (steps.length > LIMITS.steps) {
    const reason = `${experiment.name} has ${formatNumber(steps.length)} steps, over the limit of ${LIMITS.steps}. Hunt one route at a time, or send smaller requests`;
    if (isWholeHunt) throw new BadInputError(`${reason}.`);
    return { verdict: 'inconclusive', reasonCode: 'over-limit', reason, notTried: [] };
  }

  const all = faultsAtSteps(steps, asked.has);
  // Divided before equal states are joined, since two shards' recordings need not find the same ones equal.
  const ofShard = all.filter((_, index) => !shard || Math.floor((index * shard.of) / all.length) === shard.index - 1);
  const own = trialsOf(steps, ofShard, experiment.plan.worker.effects);
  options.onRecorded?.();
  const schedules = new StepSchedules(experiment, goal, recorded, own);
  const { outcomes, failure, hasMiss } = await runTrials(trials, own, schedules, recorded, reservedMs);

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
  return {
    ...summary,
    ...verdictOnSteps(summary, recorded, all.length, failure, adviceOnBudget(experiment)),
    failure,
    hasMiss,
    notTried: recorded.notTried,
  };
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
