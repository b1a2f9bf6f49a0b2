import type { RunResult } from '../experiment/result.js';
import { type AttemptOptions, attempt, type Run, type RunRequest, storeResult } from './attempt.js';
import { verdictOrRetry } from './retry.js';

/** Runs an experiment until it has a verdict. Every attempt is stored. */
export async function run(request: RunRequest, options: AttemptOptions): Promise<Run> {
  const attempts: RunResult[] = [];
  for (;;) {
    const latest = await attempt(request, options);
    const earlierAttempts = attempts.map(({ dir }) => dir);
    const result = { ...latest.result, retried: attempts.length > 0, earlierAttempts };
    attempts.push(result);
    const decision = request.once ? {} : verdictOrRetry(attempts, request.retryIfDisturbed ?? false);
    const decided: Run = {
      ...latest,
      result: { ...result, ...(decision === 'again' ? { superseded: true } : decision) },
    };
    storeResult(decided);
    if (decision !== 'again') return decided;
  }
}
