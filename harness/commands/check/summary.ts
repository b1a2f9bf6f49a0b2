/** What the drills come to, taken together. */

import { dequal } from 'dequal';
import { type NamedError, readErrorName } from '../../judge/baseline/error-names.js';
import { bySeverity } from '../../judge/diagnose.js';
import type { Finding } from '../../judge/rule.js';
import { type StatedDecision, worstVerdict } from '../../judge/verdict.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { notRun } from '../../kinds/experiment/not-run.js';
import type { Judgement } from '../../kinds/experiment/result.js';
import { asDrill, type DrillResult, describeErrors } from './drill-result.js';
import type { Suggestion } from './suggestions.js';

export interface CheckSummary<Drill extends Judgement = Judgement> extends StatedDecision {
  /** One entry for each drill. A finding is listed under the first drill that shows it at its worst, and no other, unless only some drills have it accepted. */
  readonly runs: readonly Drill[];
  readonly findings: readonly (Finding & { readonly drill: string })[];
  /** The codes of --ignore, each with the drill that showed it, if one did. */
  readonly ignored: readonly { readonly code: FindingCode; readonly drill: string | null }[];
  readonly notTried: readonly string[];
  /** The one or two options that would test most of what is left. */
  readonly suggestions: readonly Suggestion[];
  /** The accepted errors that their drills no longer show. */
  readonly gone: readonly (NamedError<FindingCode> & { readonly drill: string })[];
  /** The file of accepted errors, if there is one or `--accept` was given. */
  readonly baseline?: {
    readonly file: string;
    /** Under `--accept`: whether the file was written. */
    readonly written?: boolean;
    /** Why it was not. */
    readonly reason?: string;
  };
}

export function summariseCheck(
  kind: Experiment['kind'],
  results: readonly DrillResult[],
  leftOut: readonly string[],
  ignore: readonly FindingCode[],
): Omit<CheckSummary, 'suggestions'> {
  const drills = results.map((drill) =>
    'run' in drill ? asDrill(drill.run) : notRun(drill.written.name, 'real', 'skipped', drill.skipped, kind),
  );
  return { ...summariseDrills(drills, ignore), notTried: [...new Set(results.flatMap(notTriedIn)), ...leftOut] };
}

/** Needs no history, so `report` takes it too. */
export function summariseDrills<Drill extends Judgement>(
  drills: readonly Drill[],
  ignore: readonly FindingCode[],
): Omit<CheckSummary<Drill>, 'notTried' | 'suggestions'> {
  const all = drills
    .flatMap(({ name, findings }) => findings.map((finding) => ({ ...finding, drill: name })))
    .sort(bySeverity);
  const firsts = all.filter(
    (finding) =>
      finding ===
      all.find(
        ({ code, about, severity, acceptedBy }) =>
          code === finding.code &&
          dequal(about, finding.about) &&
          (severity !== finding.severity || (acceptedBy === 'baseline') === (finding.acceptedBy === 'baseline')),
      ),
  );
  const findings = firsts.filter(({ code }) => !ignore.includes(code));
  const runs = drills.map((run) => ({
    ...run,
    findings: run.findings.filter(({ code }) =>
      findings.some((first) => first.code === code && first.drill === run.name),
    ),
  }));

  const verdict = worstVerdict(runs.map((run) => run.verdict));
  const first = runs.find((run) => run.verdict === verdict);
  return {
    verdict,
    reason: (verdict === 'fail' && describeErrors(findings)) || (first?.reason && `${first.name}: ${first.reason}`),
    reasonCode: first?.reasonCode,
    runs,
    findings,
    gone: drills.flatMap(({ name, gone = [] }) =>
      gone.map((error) => ({ ...(readErrorName(error) as NamedError<FindingCode>), drill: name })),
    ),
    ignored: ignore.map((code) => ({ code, drill: firsts.find((finding) => finding.code === code)?.drill ?? null })),
  };
}

function notTriedIn(drilled: DrillResult): string[] {
  if (!('run' in drilled)) return [];
  const { result, experiment, history } = drilled.run;
  if (result.verdict !== 'pass' || !('worker' in experiment.plan)) return [];
  return drilled.drill.notTried?.(history, experiment.plan).filter((each) => each !== false) ?? [];
}
