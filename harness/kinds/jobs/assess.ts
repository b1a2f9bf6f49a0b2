import { sum } from 'd3-array';
import type { History } from '../../core/history/history.js';
import { formatList, formatNumber, pluralise, sentences } from '../../core/primitives/format.js';
import { highest, tally, toTenth } from '../../core/primitives/statistics.js';
import type { Assessment } from '../../judge/assessment.js';
import { diagnose } from '../../judge/diagnose.js';
import { INSPECTED } from '../../judge/metric.js';
import { ofType, unprovenIf } from '../../judge/objection.js';
import { limitRanOut } from '../../judge/waiting.js';
import { assessProcesses } from '../shared/process/assess.js';
import * as processRules from '../shared/process/findings/index.js';
import { assessInvariants, invariantNotices } from '../shared/process/invariants.js';
import { Losses } from '../shared/process/losses.js';
import { measure, PROCESS_METRICS, STOP_METRICS } from '../shared/process/metrics.js';
import { missBasis } from '../shared/process/miss-basis.js';
import { describeRecoveries } from '../shared/process/services/recovery.js';
import { disruptionsIn, recoveriesOf } from './disruptions.js';
import { hangsWithService } from './findings/hangs-with-service.js';
import * as itemRules from './findings/index.js';
import { itemBasis } from './item-basis.js';
import { type ItemResult, itemResults, timesOf } from './item-tracker.js';
import { itemWork } from './item-work.js';
import { JOBS_OUTCOMES } from './metrics.js';
import type { JobsPlan } from './plan.js';
import { itemRecoveries } from './recoveries.js';
import { whyInvalid, whyUnfinished } from './validity.js';

const OUTCOMES = Object.keys(JOBS_OUTCOMES) as ItemResult['outcome'][];

/** An item that was not given its time is neither lost nor stuck. What was seen until then still was. */
const RULES_IF_CUT_SHORT = Object.fromEntries(
  Object.entries(itemRules).filter(
    ([code]) => !['item-lost', 'item-stuck', 'item-failed', 'queue-blocked'].includes(code),
  ),
);

const OUTCOME_WORDS: Readonly<Record<ItemResult['outcome'], string>> = {
  completed: 'done once',
  duplicated: 'done more than once',
  failed: 'given up as failed',
  cancelled: 'cancelled',
  stuck: 'started and never done',
  lost: 'never started',
};

export function assessJobs(plan: JobsPlan, history: History): Assessment {
  // Before enqueueing has begun, no item can be lost.
  const results = history.all('phase-began').length > 0 ? itemResults(plan, history) : [];
  const disruptions = disruptionsIn(history);
  const outcomes = tally(results.map(({ outcome }) => outcome));
  const redone = sum(results.map((result) => Math.max(0, timesOf(result, 'start').length - 1)));
  const recoveriesMs = results.flatMap((result) =>
    recoveriesOf(result, disruptions).map(({ atMs, restartMs }) => restartMs - atMs),
  );
  const own = Object.entries(history.all('inspected')[0]?.metrics ?? {});
  const ofInvariants = assessInvariants(plan, history);
  const metrics = {
    items: results.length,
    ...Object.fromEntries(OUTCOMES.map((outcome) => [outcome, outcomes.get(outcome) ?? 0])),
    redone,
    recoveryMs: toTenth(highest(recoveriesMs)),
    ...ofInvariants.metrics,
    ...measure({ ...PROCESS_METRICS, ...STOP_METRICS }, history, plan),
    ...Object.fromEntries(own.map(([name, value]) => [INSPECTED + name, value])),
  };

  const ofProcesses = assessProcesses(plan, history, itemWork(history, results));
  const complete = history.ending?.reason === 'complete';
  const isTrusted = complete && ofType(ofProcesses.objections, 'invalid').length === 0;
  const invalid = isTrusted ? whyInvalid(history, results) : undefined;
  const isValid = isTrusted && invalid === undefined;
  const cutShort = isValid ? whyUnfinished(plan, history, results) : undefined;
  const rules = {
    ...processRules,
    'hangs-with-service': hangsWithService,
    ...(isValid && (cutShort === undefined ? itemRules : RULES_IF_CUT_SHORT)),
  };
  const evidence = { plan, history, losses: new Losses(history), metrics, results, disruptions };
  const findings = diagnose(rules, evidence);
  const ofWorker = missBasis(rules, findings, evidence);
  const unfinished = limitRanOut(history.all('phase-began')[0]?.atMs ?? 0, history.endMs, 'before the deadline');

  return {
    ...ofProcesses,
    basisOf: (miss) => itemBasis(miss, outcomes, unfinished) ?? ofWorker(miss),
    objections: [
      ...ofProcesses.objections,
      ...(invalid ? [invalid] : []),
      ...ofInvariants.objections,
      ...unprovenIf(cutShort, [...Object.keys(metrics), ...Object.keys(itemRules)]),
    ],
    summary: sentences(summarise(outcomes, redone), describeRecoveries(itemRecoveries(history)), ofInvariants.summary),
    metrics,
    causes: {},
    losses: [],
    invariants: ofInvariants.invariants,
    notices: [...(ofProcesses.notices ?? []), ...invariantNotices(history)],
    findings,
    lossRecords: () =>
      results
        .filter(({ outcome }) => outcome !== 'completed')
        .map((result) => ({
          id: result.id,
          outcome: result.outcome,
          startsMs: timesOf(result, 'start'),
          donesMs: timesOf(result, 'done'),
        })),
  };
}

function summarise(outcomes: ReadonlyMap<ItemResult['outcome'], number>, redone: number): string {
  const parts = OUTCOMES.filter((outcome) => outcomes.has(outcome)).map((outcome, index) => {
    const count = outcomes.get(outcome) ?? 0;
    return `${index === 0 ? pluralise(count, 'item was', 'items were') : formatNumber(count)} ${OUTCOME_WORDS[outcome]}`;
  });
  if (parts.length === 0) return 'No item was enqueued.';
  return `${formatList(parts)}.${redone > 0 ? ` Work was started again ${pluralise(redone, 'time')}.` : ''}`;
}
