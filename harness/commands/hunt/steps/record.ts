/** Records the worker's steps twice, with no fault. */

import { firstFew, formatList } from '../../../core/primitives/format.js';
import { type StepSource, sourceOfStep } from '../../../core/world/steps.js';
import type { StatedDecision } from '../../../judge/verdict.js';
import { verdictOnControl } from '../control.js';
import type { Goal } from '../goal.js';
import type { Trials } from '../trials.js';
import { type FoundSteps, RECORDED_ROUNDS, type Recording, stepsOfItems, stepsOfRequests } from './found-steps.js';
import { hasNoSteps, oneAtATime } from './one-at-a-time.js';
import { goalUnder } from './schedules.js';

/** The paces of the two recordings differ, so that a slow timer does not meet the same request in both. */
const PACES = [
  { idleMs: 1200, intervalMs: 400 },
  { idleMs: 600, intervalMs: 350 },
] as const;
const MOST_NAMED = 3;

/** The part that the steps have in a hunt. */
export interface StepsShare {
  /** No search by timing follows. */
  readonly isWholeHunt: boolean;
  /** How much of the budget must be left for that search. */
  readonly reservedMs: number;
}

export interface Recorded extends FoundSteps {
  readonly recordings: readonly Recording[];
  /** Why not every step can be known. A hunt of steps cannot pass then. */
  readonly doubts: readonly string[];
  readonly notTried: readonly string[];
}

export async function recordSteps(
  trials: Trials,
  goal: Goal,
  sources: readonly StepSource[],
  { reservedMs, isWholeHunt }: StepsShare,
): Promise<Recorded | StatedDecision> {
  const { experiment } = trials;
  const stream = experiment.plan.load.findIndex(hasNoSteps);
  if (stream >= 0)
    return inconclusive(
      `phase ${stream + 1} of the load never waits for an answer, so its steps cannot be told apart. Leave it out with --set`,
    );

  const recordings: Recording[] = [];
  let items = 0;
  for (const pace of PACES) {
    if (trials.leftMs <= reservedMs)
      return inconclusive('the budget ended before the steps were recorded. Raise --budget');
    const settings = { ...oneAtATime(experiment, { ...pace, rounds: RECORDED_ROUNDS }), 'worker.steps': sources };
    const trial = await trials.run({ goal: goalUnder('kill', goal), faults: [], settings });
    // A search by timing keeps its own run with no fault.
    if (trial && isWholeHunt && (!trials.kept || trial.outcome !== 'held')) trials.keep(trial);
    if (trial?.outcome !== 'held') return verdictOnControl(trial);
    const { history, result } = trial.run;
    if (result.losses.length > 0)
      return {
        ...inconclusive(`requests fail with no fault, even one at a time: ${result.summary}`),
        reasonCode: 'missed-without-fault',
      };
    items = Number(result.metrics.items ?? 0);
    recordings.push({ history, idleMs: pace.idleMs });
    if (history.all('step').length === 0) break;
  }

  const histories = recordings.map(({ history }) => history);
  const found = experiment.kind === 'jobs' ? stepsOfItems(histories, items) : stepsOfRequests(recordings);
  const traced = histories.flatMap((history) => history.all('disk-traced'));
  const untraced = traced.find(({ problem, changed }) => problem && changed)?.problem;
  const elsewhere = [...new Set(traced.flatMap((each) => each.elsewhere))];
  const named = (texts: readonly string[]): string => formatList(firstFew([...new Set(texts)], MOST_NAMED));
  const unsteady = (wanted: boolean): string[] =>
    found.unsteady.flatMap(({ label, ofRequest }) => (ofRequest === wanted ? `\`${label}\`` : []));
  const ifAny = (texts: readonly string[], say: (list: string) => string): string[] =>
    texts.length > 0 ? [say(named(texts))] : [];
  return {
    ...found,
    steps: untraced ? found.steps.filter(({ label }) => sourceOfStep(label) !== 'disk') : found.steps,
    recordings,
    doubts: [
      ...(untraced ? [`the changes to files were not tried: ${untraced}`] : []),
      ...ifAny(unsteady(true), (list) => `the two recordings disagree on ${list}. Make each request do the same work`),
    ],
    notTried: [
      ...ifAny(
        unsteady(false),
        (list) => `every occurrence of ${list}, on whose time or number the two recordings disagree`,
      ),
      ...ifAny(elsewhere, (list) => `changes to ${list}, outside worker.data`),
    ],
  };
}

const inconclusive = (reason: string): StatedDecision => ({
  verdict: 'inconclusive',
  reasonCode: 'too-little-tried',
  reason,
});
