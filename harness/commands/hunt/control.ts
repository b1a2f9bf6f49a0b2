import type { StatedDecision } from '../../judge/verdict.js';
import type { Trial } from './trial.js';

/** For a hunt whose run with no fault did not meet the goal. */
export function verdictOnControl(control: Trial | undefined): StatedDecision {
  if (!control)
    return {
      verdict: 'inconclusive',
      reasonCode: 'too-little-tried',
      reason: 'the run with no fault did not finish within the budget. Raise --budget',
    };
  const { verdict, reason, reasonCode } = control.run.result;
  if (verdict === 'error') return { verdict, reason, reasonCode };
  return {
    verdict: 'inconclusive',
    reasonCode: 'missed-without-fault',
    reason:
      control.outcome === 'failed'
        ? `the goal is missed with no fault: ${control.reason}. Fix that first, or give a --goal that holds without the experiment's own faults`
        : `the run with no fault does not show that the goal holds: ${control.reason}`,
  };
}
