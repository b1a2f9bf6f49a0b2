import type { CheckSummary } from '../commands/check/summary.js';
import { BadInputError } from '../core/primitives/bad-input.js';
import { JSON_VERSION } from '../output/text/json-version.js';
import { checkResultsFolder } from '../storage/store/results-folder.js';
import type { CheckOptions } from './check-options.js';

/** The document that `exitdrill check --json` prints. */
export interface CheckResult extends CheckSummary {
  readonly version: number;
}

/**
 * Drills a server, a queue worker or a batch command, as `exitdrill check` does, and prints nothing. A failed check resolves too: look at `verdict`,
 * or call `assertPassed`.
 */
export async function check(options: CheckOptions): Promise<CheckResult> {
  // Loaded here, so that a suite that only runs experiments does not wait for the drills.
  const [{ planCheck }, { runCheck }, { readCheckOptions }, { respellProblem, respellText }] = await Promise.all([
    import('../commands/check/plan.js'),
    import('../commands/check/run-check.js'),
    import('./check-options.js'),
    import('./respell.js'),
  ]);
  const { request, resultsDir, signal } = readCheckOptions(options);
  try {
    checkResultsFolder(resultsDir);
    const summary = await runCheck(planCheck(request), { resultsDir, signal });
    // Some bad input, such as a taken port, shows only once a drill has begun.
    const reason = summary.reasonCode === 'bad-input' ? respellText(summary.reason ?? '') : summary.reason;
    return JSON.parse(JSON.stringify({ version: JSON_VERSION, ...summary, reason }));
  } catch (error) {
    throw error instanceof BadInputError ? new BadInputError(error.problems.map(respellProblem)) : error;
  }
}
