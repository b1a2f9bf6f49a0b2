import type { RunResult } from '../experiment/result.js';
import { type AttemptOptions, attempt, type Run, type RunRequest, storeResult } from './attempt.js';
import { MOST_ATTEMPTS, verdictOrRetry } from './retry.js';
import { nextStretch } from './stretch.js';

/** Runs an experiment until it has a verdict. Every attempt is stored. */
export async function run(request: RunRequest, options: AttemptOptions): Promise<Run> {
  const { experiment } = request;
  const attempts: RunResult[] = [];
  for (;;) {
    const latest = await attempt(
      request,
      options,
      nextStretch(experiment, attempts, attempts.length === MOST_ATTEMPTS - 1),
    );
    const earlierAttempts = attempts.map(({ dir }) => dir);
    const result = { ...latest.result, retried: attempts.length > 0, earlierAttempts };
    attempts.push(result);
    // A late signal can spare the requests that it was meant to meet. A stretched attempt shows whether it did.
    const mayHaveSpared = latest.faultWasLate && nextStretch(experiment, attempts, false) !== undefined;
    const decision = request.once
      ? {}
      : verdictOrRetry(attempts, request.onBusyPass ?? (mayHaveSpared ? 'retry' : 'keep'));
    const decided: Run = {
      ...latest,
      result: { ...result, ...(decision === 'again' ? { superseded: true } : decision) },
    };
    storeResult(decided);
    if (decision !== 'again') return decided;
  }
}
