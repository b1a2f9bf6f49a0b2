import { AssertionError } from 'node:assert';
import { BadInputError } from '../core/primitives/bad-input.js';
import { isMapping } from '../core/primitives/key-path.js';
import { describeType } from '../core/primitives/value-types.js';
import type { RunResult } from '../kinds/experiment/result.js';
import type { AcceptResult } from './accept.js';
import type { CheckResult } from './check.js';
import { describeFailure } from './failure-text.js';
import { optionProblem } from './read-options.js';

/** Throws an `AssertionError` that tells what was found, unless the verdict is `pass`. Inconclusive is not a pass. */
export function assertPassed(result: RunResult | CheckResult | AcceptResult): void {
  const given: unknown = result;
  if (!isMapping(given) || typeof given.verdict !== 'string' || !Array.isArray(given.findings)) {
    const fix = given instanceof Promise ? 'Await it.' : 'Give what runExperiment or check resolves to.';
    throw new BadInputError(optionProblem('result', `is ${describeType(given)}, with no verdict and findings. ${fix}`));
  }
  if (result.verdict === 'pass') return;
  throw new AssertionError({
    message: describeFailure(result),
    actual: result.verdict,
    expected: 'pass',
    operator: 'assertPassed',
    stackStartFn: assertPassed,
  });
}
