import type { History } from '../../core/history/history.js';
import { formatDuration, formatList, pluralise, sentences } from '../../core/primitives/format.js';
import { tally, toTenth } from '../../core/primitives/statistics.js';
import type { Assessment } from '../../judge/assessment.js';
import { diagnose } from '../../judge/diagnose.js';
import { measureDisturbance } from '../../judge/disturbance.js';
import { type OfEvidence, unprovenIf } from '../../judge/objection.js';
import { assessInvariants, invariantNotices } from '../shared/process/invariants.js';
import { Losses } from '../shared/process/losses.js';
import { measure } from '../shared/process/metrics.js';
import { missBasis } from '../shared/process/miss-basis.js';
import { processNotices } from '../shared/process/notices.js';
import { GIVE_IT_DIR } from './clean-rounds.js';
import * as rules from './findings/index.js';
import { BATCH_OUTCOMES, COMMAND_METRICS } from './metrics.js';
import { batchNotices } from './notices.js';
import type { BatchPlan } from './plan.js';
import { type RoundResult, roundResults } from './results.js';

const OUTCOMES = Object.keys(BATCH_OUTCOMES) as RoundResult['outcome'][];

const OUTCOME_WORDS: Readonly<Record<RoundResult['outcome'], string>> = {
  held: 'left the result of clean runs',
  differed: 'left another result',
  failed: 'failed',
};

export function assessBatch(plan: BatchPlan, history: History): Assessment {
  const rounds = roundResults(history);
  const outcomes = tally(rounds.map(({ outcome }) => outcome));
  const cleanRunMs = toTenth(history.all('ran-clean')[0]?.tookMs ?? null);
  // With no round, the invariants were asked only after the clean run, where they must hold.
  const ofInvariants = assessInvariants(rounds.length > 0 ? plan : { ...plan, invariants: [] }, history);
  const metrics = {
    rounds: rounds.length,
    ...Object.fromEntries(OUTCOMES.map((outcome) => [outcome, outcomes.get(outcome) ?? 0])),
    cleanRunMs,
    ...ofInvariants.metrics,
    ...measure(COMMAND_METRICS, history, plan),
  };
  const evidence = { plan, history, losses: new Losses(history), metrics, rounds };
  const findings = diagnose(rules, evidence);
  const basisOfFinding = missBasis(rules, findings, evidence);
  const counts = OUTCOMES.flatMap((outcome) =>
    outcomes.has(outcome) ? `${pluralise(outcomes.get(outcome) ?? 0, 'round')} ${OUTCOME_WORDS[outcome]}` : [],
  );
  return {
    summary: sentences(
      cleanRunMs === null ? 'No clean run came to a good end.' : `A clean run took ${formatDuration(cleanRunMs)}.`,
      counts.length > 0 && `${formatList(counts)}.`,
      ofInvariants.summary,
    ),
    metrics,
    causes: {},
    losses: [],
    invariants: ofInvariants.invariants,
    findings,
    notices: [...batchNotices(plan, history), ...processNotices(history), ...invariantNotices(history)],
    disturbance: measureDisturbance(history, true),
    objections: [
      ...(history.ending?.reason === 'complete' ? whyUnproven(plan, history, rounds) : []),
      ...ofInvariants.objections,
    ],
    basisOf: (miss) => ('metric' in miss && miss.metric === 'differed' ? 'order' : basisOfFinding(miss)),
    lossRecords: () =>
      rounds
        .filter(({ outcome }) => outcome !== 'held')
        .map(({ round, moment, failure, differences }) => ({ round, moment, failure, differences })),
  };
}

function whyUnproven(plan: BatchPlan, history: History, rounds: readonly RoundResult[]): OfEvidence[] {
  const [[abandoned], [compared]] = [history.all('batch-abandoned'), history.all('compared')];
  if (abandoned) return unprovenIf(abandoned.why);
  if (!compared?.results && plan.invariants.length === 0)
    return unprovenIf(whyNothingToCompare(plan, compared?.notCompared ?? []));
  if (!plan.interrupt || rounds.length > 0) return [];
  const seen = `the ${plan.interrupt} never met the command at work. Give the command more input, so that it runs for longer`;
  return [{ type: 'not-tried', code: 'no-work-in-flight', seen }];
}

function whyNothingToCompare({ audit, comparesFiles }: BatchPlan, notCompared: readonly string[]): string {
  if (audit)
    return 'the audit prints the same before a clean run as after it, or never the same twice. Have it print the records that the command makes';
  const otherwise = 'For a result in a service, give the experiment an audit or invariants';
  if (!comparesFiles)
    return `a service may keep its files in {dir}, so they are not compared. Name the command's own folder in worker.data. ${otherwise}`;
  if (notCompared.length > 0) return `nothing that the command leaves could be compared: ${formatList(notCompared)}`;
  return `the command changed nothing in {dir}, so there is no result to compare. ${GIVE_IT_DIR} ${otherwise}`;
}
