/** A drill is run and judged as if nothing were accepted. This takes the accepted errors out of that judgement. */

import { type Attempt, type Decision, decideAlone } from '../../../judge/attempt.js';
import { describe } from '../../../judge/describe.js';
import { codesOf } from '../../../judge/diagnose.js';
import { type Objection, ofType } from '../../../judge/objection.js';
import type { KnownFinding } from '../../../kinds/experiment/names.js';
import type { Run } from '../../run/attempt.js';

const findingBehind = (objection: Objection): string | undefined =>
  objection.type === 'error' ? objection.finding : objection.type === 'miss' ? objection.miss.found : undefined;

/** An audit that could not be read is another matter: it leaves findings unjudged. */
const isUntested = (objection: Objection): boolean =>
  objection.type === 'not-tried' || (objection.type === 'unproven' && objection.unjudged.length === 0);

/** `findings` are the drill's, with those that are accepted marked. */
export function withAccepted(run: Run, findings: readonly KnownFinding[]): Run {
  const accepted = findings.filter(({ acceptedBy }) => acceptedBy === 'baseline');
  const gone = (run.policy.drill?.gone ?? []) as NonNullable<Run['result']['gone']>;
  if (accepted.length + gone.length === 0) return run;

  const fresh = findings.filter(({ severity, acceptedBy }) => severity === 'error' && !acceptedBy);
  const excused = accepted.flatMap(codesOf).filter((code) => !fresh.some((each) => each.code === code));
  // What a failure with no new error has beside its findings follows from them, as when a crash keeps the stop from coming.
  const isExplained = run.result.verdict === 'fail' && accepted.length > 0 && fresh.length === 0;
  const stands = (objection: Objection): boolean => {
    const code = findingBehind(objection);
    if (isExplained) return code === undefined && !isUntested(objection);
    return code === undefined || !excused.includes(code);
  };
  const without = (attempt: Attempt): Attempt => ({ ...attempt, objections: attempt.objections.filter(stands) });
  const attempt = without(run.attempt);
  // An earlier attempt that objected to something else has left a doubt.
  const staysInDoubt = run.earlier.some((each) => ofType(without(each).objections, 'miss', 'error').length > 0);
  const decision: Decision = accepted.length === 0 || staysInDoubt ? run.decision : decideAlone(attempt);

  const unaccepted = run.result.unaccepted?.filter((finding) => stands({ type: 'error', finding }));
  const result = {
    ...run.result,
    verdict: decision.verdict,
    reasonCode: decision.reasonCode,
    reason: describe(decision.because),
    doubt: decision.doubt,
    findings,
    missed: run.result.missed.filter((miss) => stands({ type: 'miss', miss, needsNoFault: true })),
    unaccepted: unaccepted?.length ? unaccepted : undefined,
    gone: gone.length > 0 ? gone : undefined,
    notices: [
      ...(run.result.notices ?? []),
      ...accepted.map(({ code }) => `${code} is accepted by the baseline`),
      ...gone.map((name) => `${name} was accepted, and is gone; \`exitdrill check --accept\` removes it`),
    ],
  };
  return { ...run, attempt, decision, result };
}
