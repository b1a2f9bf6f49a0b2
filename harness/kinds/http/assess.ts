import { stopSignal } from '../../core/history/generation.js';
import type { History } from '../../core/history/history.js';
import { tally } from '../../core/primitives/statistics.js';
import type { Assessment } from '../../judge/assessment.js';
import { diagnose } from '../../judge/diagnose.js';
import { ifSeen, unprovenIf } from '../../judge/objection.js';
import { assessProcesses } from '../shared/process/assess.js';
import type { Evidence, ProcessRule } from '../shared/process/evidence.js';
import { assessInvariants, invariantNotices } from '../shared/process/invariants.js';
import { Losses } from '../shared/process/losses.js';
import { measure } from '../shared/process/metrics.js';
import { doubtfulLosses, missBasis } from '../shared/process/miss-basis.js';
import { describeRecoveries } from '../shared/process/services/recovery.js';
import * as httpRules from './findings/index.js';
import { stopSignalFromFault } from './findings/shared/stop-losses.js';
import { whyFirstStartIsUnjudged } from './first-start.js';
import { assessFlows } from './flows/assess.js';
import { groupLosses, lossRecords, summariseLoad } from './loss-summary.js';
import { lostSessionNotice } from './lost-session.js';
import { REQUEST_METRICS } from './metrics.js';
import type { HttpPlan } from './plan.js';
import { withPlatformFix } from './platform-fixes.js';
import { requestRecoveries } from './recoveries.js';
import { reloadNotices } from './reloads.js';
import { replicaRows } from './replicas.js';
import { requestWork } from './request-work.js';
import { routeRows } from './routes.js';
import { whyResponsesAreInDoubt } from './unframed.js';
import { describeWebSockets, messageMetrics, whyMessagesWereNotTried } from './websockets.js';
import { assessWrites } from './writes/assess.js';
import { auditNotices } from './writes/notices.js';

const RULES: Readonly<Record<string, ProcessRule>> = { ...httpRules };

export function assessHttp(plan: HttpPlan, history: History): Assessment {
  const losses = new Losses(history);
  const groups = groupLosses(losses.all);
  const { records: writeRecords, ...ofWrites } = assessWrites(history);
  const ofFlows = assessFlows(plan, history);
  const ofInvariants = assessInvariants(plan, history);
  const metrics = {
    ...measure(REQUEST_METRICS, history, plan),
    ...ofFlows.metrics,
    ...ofWrites.metrics,
    ...ofInvariants.metrics,
    ...messageMetrics(plan, history),
  };
  const rejections = history.all('rejection-read').map(({ status, route, body }) => ({ status, route, body }));
  const evidence = { plan, history, losses, metrics };
  const ofProcesses = assessProcesses(plan, history, requestWork(plan, history, losses));
  const { disturbance } = ofProcesses;
  const webSockets = describeWebSockets(history).join(', ');
  const findings = diagnose(RULES, evidence).map((finding) => ({
    ...finding,
    ...withPlatformFix(finding, RULES[finding.code], evidence),
  }));
  return {
    ...ofProcesses,
    disturbance:
      disturbance.state === 'disturbed'
        ? { ...disturbance, doubtfulLosses: doubtfulLosses(losses, history) }
        : disturbance,
    notices: [
      ...(ofProcesses.notices ?? []),
      ...lostSessionNotice(plan, history),
      ...reloadNotices(history),
      ...auditNotices(plan, history),
      ...invariantNotices(history),
    ],
    basisOf: missBasis(RULES, findings, evidence),
    ...ofWrites,
    objections: [
      ...ofProcesses.objections,
      ...ifSeen('invalid', whyFirstStartIsUnjudged(plan, history, findings)),
      ...ofWrites.objections,
      ...ofInvariants.objections,
      ...unprovenIf(whyResponsesAreInDoubt(history) ?? whyMessagesWereNotTried(plan, history)),
    ],
    summary: [
      summariseLoad(history.requests.length, groups),
      describeRecoveries(requestRecoveries(history)),
      ofFlows.summary,
      ofWrites.summary,
      ofInvariants.summary,
      webSockets && `WebSockets: ${webSockets}.`,
    ]
      .filter(Boolean)
      .join(' '),
    metrics,
    causes: Object.fromEntries(tally(losses.all.map(({ request }) => request.cause))),
    losses: groups,
    replicas: plan.balanced ? replicaRows(history) : undefined,
    routes: routeRows(plan, history),
    steps: ofFlows.steps,
    brokenFlows: ofFlows.brokenFlows,
    rejections: rejections.length > 0 ? rejections : undefined,
    invariants: ofInvariants.invariants,
    findings,
    findingsNotTried: history.ending?.reason === 'complete' ? findingsNotTried(evidence) : [],
    *lossRecords() {
      yield* lossRecords(losses.all);
      yield* writeRecords();
    },
  };
}

function findingsNotTried(evidence: Evidence): string[] {
  const { generations } = evidence.history;
  if (generations.some(stopSignal)) return [];
  const signalled = generations.some((generation) => stopSignalFromFault(generation, evidence));
  return Object.entries(httpRules).flatMap(([code, { needs }]) =>
    needs === 'stop' || (needs && !signalled) ? code : [],
  );
}
