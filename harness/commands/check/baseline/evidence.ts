/** What one run of a drill says about an error. */

import type { NamedError } from '../../../judge/baseline/error-names.js';
import { codesOf } from '../../../judge/diagnose.js';
import { ofType } from '../../../judge/objection.js';
import { type FindingCode, type KnownFinding, RULES } from '../../../kinds/experiment/names.js';
import type { Run } from '../../run/attempt.js';
import type { Drill } from '../drill.js';
import { findingsOf } from '../drill-result.js';

/** Those that fail the drill, so none that --ignore names. */
export const errorsOf = (run: Run): KnownFinding[] =>
  findingsOf(run).filter(({ severity, acceptedBy }) => severity === 'error' && !acceptedBy);

/** Whether a run shows the exact finding or the coarser one can depend on the machine, so each stands for the other. */
export const isSameFault = (code: FindingCode, finding: KnownFinding): boolean =>
  code === finding.code ||
  Boolean(finding.inPlaceOf?.includes(code)) ||
  RULES[code].hides?.[finding.code] === 'coarser';

export function evidenceOn(
  { code, about }: NamedError<FindingCode>,
  drill: Drill,
  run: Run,
): 'shown' | 'absent' | 'unknown' {
  const { result, attempt, history, experiment } = run;
  const errors = findingsOf(run).filter(
    (finding) => finding.severity === 'error' && (about === undefined || finding.about?.includes(about)),
  );
  if (errors.some((error) => isSameFault(code, error) || codesOf(error).includes(code))) return 'shown';
  const isDecisive =
    (result.verdict === 'pass' || result.verdict === 'fail') &&
    result.ending === 'complete' &&
    ofType(attempt.objections, 'not-tried', 'unproven', 'invalid', 'never-ready').length === 0;
  if (!isDecisive || !('worker' in experiment.plan)) return 'unknown';
  const couldShow =
    drill.couldShow?.(code, history, experiment.plan) ?? !drill.notTried?.(history, experiment.plan).some(Boolean);
  return couldShow ? 'absent' : 'unknown';
}
