import type { History } from '../history/history.js';
import type { Assessment } from '../judge/assessment.js';
import type { Baseline, Runner } from '../judge/baseline/baseline.js';
import type { Difference } from '../judge/baseline/compare.js';
import { compare } from '../judge/baseline/compare.js';
import { expectationsThatCannotFail } from '../judge/cannot-fail.js';
import { expectsFailure, failedExpectations } from '../judge/expectations.js';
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
  const { summary, causes, losses, sites, replicas, routes, rejections, lostWrites, findings, disturbance } =
    assessment;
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
  const neverServed = ending === 'never-ready' || ending === 'bad-input';

  const decision = decideVerdict({
    history,
    assessment,
    missed,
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
    findings: findings as Judgement['findings'],
    missed: missed as Judgement['missed'],
    notices: notices.length > 0 ? notices : undefined,
    baseline,
    disturbance,
    lastLogLines: neverServed ? lastLogLines(history) : undefined,
  };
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
