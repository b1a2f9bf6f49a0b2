import { ruleOnAttempts } from '../judge/attempts.js';
import type { RunResult } from '../judge/result.js';
import { type AttemptOptions, attempt, type Job, type Run, store } from './attempt.js';

/** Runs an experiment to a verdict. Every attempt that it takes is stored. */
export async function run(job: Job, options: AttemptOptions): Promise<Run> {
  const attempts: RunResult[] = [];
  for (;;) {
    const latest = await attempt(job, options);
    const earlierAttempts = attempts.map(({ dir }) => dir);
    const result = { ...latest.result, retried: attempts.length > 0, earlierAttempts };
    attempts.push(result);
    const ruling = job.once ? {} : ruleOnAttempts(attempts, job.needCalm ?? false);
    const ruled: Run = { ...latest, result: { ...result, ...(ruling === 'again' ? { superseded: true } : ruling) } };
    store(ruled);
    if (ruling !== 'again') return ruled;
  }
}
