/** Why a verdict is not `pass`. docs/reference/formats.md describes each code. */
export type ReasonCode =
  // fail
  | 'expectation-missed'
  | 'regression'
  | 'never-ready'
  | 'trigger-prevented'
  | 'baseline-required'
  | 'unsteady'
  | 'goal-not-met'
  | 'counterexample'
  // inconclusive
  | 'disturbed'
  | 'unconfirmed'
  | 'fault-not-fired'
  | 'fault-failed'
  | 'no-work-in-flight'
  | 'phase-not-started'
  | 'invalid-evidence'
  | 'unsendable'
  | 'interrupted'
  | 'cut-off'
  | 'deadline'
  | 'over-limit'
  | 'nothing-ran'
  | 'runs-missing'
  | 'unreadable-run'
  | 'missed-without-fault'
  | 'too-little-tried'
  // skipped, or fail under --strict
  | 'missing-program'
  | 'orphan-baseline'
  | 'not-simulated'
  | 'drill-skipped'
  // error
  | 'bad-input'
  | 'harness-error';
