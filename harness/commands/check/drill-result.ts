/** A run as `check` shows it: with the findings that are about the server, and a reason that names options. */

import { BIND_ERROR } from '../../core/history/bind-error.js';
import { describeExit, failedToStart } from '../../core/history/generation.js';
import type { History } from '../../core/history/history.js';
import { formatList } from '../../core/primitives/format.js';
import { coversFinding, withAcceptedPart } from '../../judge/baseline/error-names.js';
import { describe } from '../../judge/describe.js';
import { ofType } from '../../judge/objection.js';
import type { DrillContext } from '../../judge/policy.js';
import type { Finding } from '../../judge/rule.js';
import { type FindingCode, type KnownFinding, RULES } from '../../kinds/experiment/names.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { lineAboutLock, startWasContended } from '../../kinds/http/findings/shared/first-start.js';
import { LEFT_A_LOCK } from '../../kinds/http/findings/stale-state-blocks-start.js';
import { inFlags } from '../../kinds/shared/check-options.js';
import { exitedAsPid1 } from '../../kinds/shared/process/findings/crash-loop.js';
import { dyingChild } from '../../kinds/shared/process/never-ready.js';
import { outageBehindFailedStart } from '../../kinds/shared/process/services/starts.js';
import type { Run } from '../run/attempt.js';
import { withAccepted } from './baseline/verdict.js';
import type { Drill, Ran } from './drill.js';
import type { DrillSettings } from './drill-settings.js';
import { drillNamed } from './find-drill.js';
import { closedHalfSent, foundNothingUnderWay } from './run-outcome.js';
import { SUBJECTS } from './subjects/index.js';

export interface Drilled extends Ran {
  /** Those of the run that are about the server and that the drill can speak to. */
  readonly findings: readonly KnownFinding[];
  /** Every run of the drill that could have been its result. There are several if it was repeated. */
  readonly tries: readonly Run[];
}

export type DrillResult = { readonly drill: Drill } & (
  | Drilled
  | { readonly written: DrillSettings; readonly skipped: string; readonly isUnsuited?: boolean }
);

/** These are about a restart policy, and the drills' policy is ours, not the user's. */
const NOT_SERVER_FINDINGS: readonly FindingCode[] = ['gave-up', 'restart-storm', 'backoff-cost'];

function isAboutServer({ code }: KnownFinding, history: History): boolean {
  // A start that fails is tried again only because the drill says so. The run's reason says how it failed.
  if (code === 'crash-loop') return dyingChild(history) !== undefined || exitedAsPid1(history);
  return !NOT_SERVER_FINDINGS.includes(code);
}

export function drillOf({ experiment, result }: Run): Drill | undefined {
  const subject = SUBJECTS[experiment.kind];
  return subject && drillNamed(result.name, subject);
}

const isLeftToAnother = ({ code }: KnownFinding, run: Run): boolean =>
  !drillOf(run)?.reportsAlone?.includes(code) &&
  Boolean(SUBJECTS[run.experiment.kind]?.drills.some(({ reportsAlone }) => reportsAlone?.includes(code)));

export function asDrill(judged: Run): RunResult {
  const findings = findingsOf(judged);
  const run = withAccepted(judged, findings);
  return { ...run.result, reason: reasonOf(run, findings), findings, acceptWith: undefined };
}

export function findingsOf(run: Run): KnownFinding[] {
  const stale = staleStateBefore(run);
  if (stale) return [stale];
  const accepted = run.policy.drill?.accepted ?? [];
  const findings = run.result.findings
    .filter((finding) => isAboutServer(finding, run.history) && !isLeftToAnother(finding, run))
    .map((finding) =>
      coversFinding(accepted, finding) ? { ...finding, acceptedBy: 'baseline' } : withAcceptedPart(finding, accepted),
    )
    // The control has shown that the requests succeed with no stop.
    .map((finding) =>
      finding.code === 'errors-while-draining' ? { ...finding, cause: RULES[finding.code].cause } : finding,
    );
  return drillOf(run)?.findings?.(findings) ?? findings;
}

/** "found in-flight-lost and orphan-left", if there is any error that is not accepted. */
export function describeErrors(findings: readonly Finding[]): string | undefined {
  const codes = findings.flatMap(({ severity, code, acceptedBy }) => (severity === 'error' && !acceptedBy ? code : []));
  return codes.length > 0 ? `found ${formatList([...new Set(codes)])}` : undefined;
}

function reasonOf(run: Run, findings: readonly Finding[]): string | undefined {
  const { result, decision, attempt } = run;
  const failsOnFinding = result.verdict === 'fail' && ofType(attempt.objections, 'miss', 'error').length > 0;
  const reason = (failsOnFinding && describeErrors(findings)) || describe(decision.because, () => 'the fault');
  if (!foundNothingUnderWay(run) && !closedHalfSent(run)) return reason && inFlags(reason);
  const advice = drillOf(run)?.advice ?? SUBJECTS[run.experiment.kind]?.adviceOnNoWork?.(run);
  return advice ? `${reason}. ${advice}` : reason;
}

/** State in the working folder lasts from drill to drill. A server that exited by itself has had the chance to remove it. */
export function leftoversOf(earlier: readonly DrillResult[]): DrillContext['after'] {
  const previous = earlier.flatMap((drill) => ('run' in drill ? drill.run : [])).at(-1);
  const exit = previous?.history.generations.at(-1)?.exit;
  if (!previous || exit?.signal === null) return undefined;
  const ended = exit
    ? `it ${describeExit(exit)} there`
    : 'it was sent its stop signal after that, and SIGKILL if it stayed';
  return { drill: previous.result.name, ended };
}

/** A failed first start is the doing of the drill before. */
function staleStateBefore({ history, policy }: Run): KnownFinding | undefined {
  const after = policy.drill?.after;
  const [first] = history.generations;
  if (!after || !first?.exit || !failedToStart(first) || startWasContended(history)) return undefined;
  if (outageBehindFailedStart(first, history)) return undefined;
  if (history.all('logged').some(({ line }) => BIND_ERROR.test(line))) return undefined;
  const code = 'stale-state-blocks-start';
  const { severity, cause, fix } = { ...RULES[code], ...(lineAboutLock(first, history) && LEFT_A_LOCK) };
  const message = `The server started for ${after.drill}, and ${after.ended}. Now it ${describeExit(first.exit)} while starting.`;
  return { code, severity, message, cause, fix };
}
