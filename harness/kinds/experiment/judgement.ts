/** Lays out an assessment and a decision as the JSON of a run. */

import { roundMs } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import type { Assessment } from '../../judge/assessment.js';
import type { Decision } from '../../judge/attempt.js';
import { withAcceptedPart } from '../../judge/baseline/error-names.js';
import { describe } from '../../judge/describe.js';
import { shownFindings } from '../../judge/diagnose.js';
import { lineAccepting } from '../../judge/error-gate.js';
import { ofType } from '../../judge/objection.js';
import type { Gated } from '../../judge/objections.js';
import type { Finding } from '../../judge/rule.js';
import { withoutTimes } from '../../judge/stretched.js';
import { exitsOf } from './exits.js';
import type { Experiment } from './experiment.js';
import { isModel } from './names.js';
import type { Judgement } from './result.js';

export function judgementOf(
  experiment: Experiment,
  history: History,
  assessment: Assessment,
  gated: Gated,
  { verdict, reasonCode, because, doubt }: Decision,
): Judgement {
  const { world, stretch } = history;
  const { summary, metrics, causes, losses, sites, replicas, routes, rejections, lostWrites, disturbance } = assessment;
  const ending = history.ending?.reason ?? 'cut-off';
  const unaccepted = ofType(gated.objections, 'error').map(({ finding }) => finding);
  const weighed = ofType(because, 'machine-may-explain', 'machine-cannot-explain')[0]?.weighing;
  const notices = [
    ...(assessment.notices ?? []),
    ...ofType(gated.objections, 'unproven').flatMap((unproven) => (because.includes(unproven) ? [] : unproven.seen)),
    ...(stretch
      ? [
          `the machine was busy, so the run was repeated ${stretch} times slower. Its counts were judged, but not its times or memory use`,
        ]
      : []),
  ];
  return {
    name: experiment.name,
    kind: experiment.kind,
    model: isModel(experiment.kind) || undefined,
    world,
    stretch,
    verdict,
    reason: describe(because),
    reasonCode,
    doubt,
    ending,
    partial: ending !== 'complete' && ending !== 'never-ready',
    summary,
    metrics: stretch ? withoutTimes(metrics, experiment) : metrics,
    causes,
    losses,
    sites,
    replicas,
    routes,
    steps: assessment.steps,
    brokenFlows: assessment.brokenFlows,
    rejections,
    lostWrites,
    invariants: assessment.invariants,
    findings: findingsToShow(assessment, gated) as Judgement['findings'],
    missed: ofType(gated.objections, 'miss').map(({ miss }) => miss) as Judgement['missed'],
    unaccepted: unaccepted.length > 0 ? (unaccepted as Judgement['unaccepted']) : undefined,
    acceptWith: reasonCode === 'error-finding' ? lineAccepting(unaccepted, experiment) : undefined,
    notices: notices.length > 0 ? notices : undefined,
    baseline: gated.comparison,
    disturbance,
    weighing: weighed?.margin && {
      ...weighed.margin,
      waitedMs: roundMs(weighed.margin.waitedMs),
      stands: weighed.stands,
    },
    ...exitsOf(history, experiment.definition.exitsOfNote?.(history)),
  };
}

/** The root causes, and any symptom that fails the run by itself. */
function findingsToShow({ findings }: Assessment, { objections, acceptedBy, inBaseline = [] }: Gated): Finding[] {
  const forbidden = ofType(objections, 'miss').flatMap(({ miss }) => miss.found ?? []);
  const refined = findings.flatMap(({ inPlaceOf = [] }) => inPlaceOf);
  const failing = [
    ...forbidden.filter((code) => !refined.includes(code)),
    ...ofType(objections, 'error').map(({ finding }) => finding),
  ];
  return shownFindings(findings, failing).map((finding) =>
    acceptedBy.has(finding.code) && !forbidden.includes(finding.code)
      ? { ...finding, acceptedBy: acceptedBy.get(finding.code) }
      : withAcceptedPart(finding, forbidden.includes(finding.code) ? [] : inBaseline),
  );
}
