import type { History } from '../history/history.js';
import type { Assessment } from '../judge/assessment.js';
import type { Baseline, Runner } from '../judge/baseline/baseline.js';
import type { Difference } from '../judge/baseline/compare.js';
import { compare } from '../judge/baseline/compare.js';
import { expectationsThatCannotFail } from '../judge/cannot-fail.js';
import { shownFindings } from '../judge/diagnose.js';
import { type GatedErrors, gateErrors, lineAccepting } from '../judge/error-gate.js';
import { expectsFailure, type FailedExpectation, failedExpectations } from '../judge/expectations.js';
import type { Finding } from '../judge/rule.js';
import { measuredMetrics, ofStretchedRun, withoutTimes } from '../judge/stretched.js';
import { decideVerdict } from '../judge/verdict.js';
import type { Experiment } from './experiment.js';
import { isModel } from './names.js';
import type { Judgement } from './result.js';
import { shown } from './shown.js';

const LOG_LINES_SHOWN = 12;

/** The checks that a run must pass, besides finishing. */
export interface Gates {
  readonly expectations: boolean;
  /** An error that nothing accepts fails the run: any, or only one with these codes. */
  readonly errors?: true | readonly string[];
  readonly baseline?: {
    readonly stored: Baseline | undefined;
    readonly runner: Runner;
    readonly required: boolean;
    /** An ungated metric is then a notice too. */
    readonly strict?: boolean;
  };
}

export function assess(experiment: Experiment, history: History): Assessment {
  const assessment = experiment.definition.assess(shown(experiment).plan, history);
  const notices = [
    ...(assessment.notices ?? []),
    ...expectationsThatCannotFail(experiment, assessment.untestedFindings),
  ];
  return { ...assessment, notices: notices.length > 0 ? notices : undefined };
}

/** A pure function of the history, the experiment and its baseline. */
export function judge(
  experiment: Experiment,
  history: History,
  gates: Gates,
  assessment: Assessment = assess(experiment, history),
): Judgement {
  const { world, stretch } = history;
  const { summary, causes, losses, sites, replicas, routes, rejections, lostWrites, disturbance } = assessment;
  const ending = history.ending?.reason ?? 'cut-off';
  const complete = ending === 'complete';
  const { metrics } = assessment;
  const unjudged = [...(assessment.unproven?.unjudged ?? []), ...(stretch ? measuredMetrics(experiment) : [])];
  const missed = complete && gates.expectations ? failedExpectations(experiment, world, assessment, unjudged) : [];
  const compared =
    complete && gates.baseline
      ? compare(gates.baseline.stored, experiment, world, metrics, gates.baseline.runner, gates.baseline.strict)
      : undefined;
  const isJudged = ({ metric }: Difference): boolean => !assessment.unproven?.unjudged.includes(metric);
  const judged = compared && { ...compared, differences: compared.differences.filter(isJudged) };
  const baseline = judged && stretch ? ofStretchedRun(judged, experiment) : judged;
  // Invalid evidence shows no error for certain.
  const { errors = [] } = complete && assessment.invalid === undefined ? gates : {};
  const gated = assessment.findings.filter(({ code }) => errors === true || errors.includes(code));
  const { acceptedBy, unaccepted } = gateErrors(gated, experiment, world, gates.baseline?.stored);
  const neverServed = ending === 'never-ready' || ending === 'bad-input';

  const decision = decideVerdict({
    history,
    assessment,
    missed,
    unaccepted,
    baseline,
    expectsFailure: expectsFailure(experiment, world),
    requireBaseline: gates.baseline?.required ?? false,
  });
  const unproven = assessment.unproven?.reason;
  const notices = [
    ...(assessment.notices ?? []),
    ...(unproven && !decision.reason?.includes(unproven) ? [unproven] : []),
    ...(stretch
      ? [
          `the machine was busy, so every duration was stretched ${stretch} times. Measured times and RSS gate nothing in this run`,
        ]
      : []),
  ];
  return {
    name: experiment.name,
    kind: experiment.kind,
    model: isModel(experiment.kind) || undefined,
    world,
    stretch,
    ...decision,
    ending,
    partial: !complete && ending !== 'never-ready',
    summary,
    metrics: stretch ? withoutTimes(metrics, experiment) : metrics,
    causes,
    losses,
    sites,
    replicas,
    routes,
    rejections,
    lostWrites,
    findings: findingsToShow(assessment, missed, unaccepted, acceptedBy) as Judgement['findings'],
    missed: missed as Judgement['missed'],
    unaccepted: unaccepted.length > 0 ? (unaccepted as Judgement['unaccepted']) : undefined,
    acceptWith: decision.reasonCode === 'error-finding' ? lineAccepting(unaccepted, experiment) : undefined,
    notices: notices.length > 0 ? notices : undefined,
    baseline,
    disturbance,
    lastLogLines: neverServed ? lastLogLines(history) : undefined,
  };
}

/** The root causes, and any symptom that fails the run by itself. */
function findingsToShow(
  { findings }: Assessment,
  missed: readonly FailedExpectation[],
  unaccepted: readonly string[],
  acceptedBy: GatedErrors['acceptedBy'],
): Finding[] {
  const forbidden = missed.flatMap(({ found }) => found ?? []);
  const refined = findings.flatMap(({ inPlaceOf = [] }) => inPlaceOf);
  const failing = [...forbidden.filter((code) => !refined.includes(code)), ...unaccepted];
  return shownFindings(findings, failing).map((finding) =>
    acceptedBy.has(finding.code) && !forbidden.includes(finding.code)
      ? { ...finding, acceptedBy: acceptedBy.get(finding.code) }
      : finding,
  );
}

/** The last lines of one generation only, since a crash loop repeats itself. Helper commands count if they logged last, and a service if it failed. */
function lastLogLines(history: History): string[] {
  const { ending } = history;
  const blamed = ending && 'detail' in ending ? /\bservices\.(\w+)/.exec(ending.detail)?.[1] : undefined;
  const lines = history.all('logged').filter(({ service }) => service === blamed);
  const lastExited =
    lines.findLast(
      ({ generation }, index) =>
        history.generations[generation - 1]?.exit || (generation === 0 && index === lines.length - 1),
    ) ?? lines.at(-1);
  return lines
    .filter(({ generation }) => generation === lastExited?.generation)
    .slice(-LOG_LINES_SHOWN)
    .map(({ line }) => line);
}
