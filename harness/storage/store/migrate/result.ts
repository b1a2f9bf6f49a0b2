/** Upgrades a result.json of version 1. */

import type { Policy } from '../../../judge/policy.js';
import type { ReasonCode } from '../../../judge/reason-codes.js';
import type { StatedDecision } from '../../../judge/verdict.js';
import type { RunResult } from '../../../kinds/experiment/result.js';

export function migrateResult<Run extends RunResult & { readonly gates: Policy }>(run: Run): Run {
  const { verdict, reason, retried, hunt, suite, gates } = run;
  // The first release stored no code. The rest are worked out again from the history.
  const reasonCode = verdict === 'pass' ? undefined : (run.reasonCode ?? guessedCode(run));
  const overall: StatedDecision = { verdict, reason: verdict === 'pass' ? undefined : reason, reasonCode };
  const runner = gates.baseline?.runner;
  return {
    ...run,
    ...overall,
    // There is no record of earlier attempts, so the verdict that rested on them is taken as it was stored.
    ...((retried || hunt) && { settled: overall }),
    // The first release named the runner only in the policy.
    ...(suite && runner?.named && { suite: { ...suite, runner: runner.label } }),
  };
}

function guessedCode({ verdict, world, ending, missed }: RunResult): ReasonCode {
  if (verdict === 'skipped') return world === 'real' ? 'missing-program' : 'not-simulated';
  if (verdict === 'error') return ending === 'bad-input' ? ending : 'harness-error';
  if (verdict === 'fail') return missed.length > 0 ? 'expectation-missed' : 'regression';
  return 'disturbed';
}
