import type { Attempt } from '../../judge/attempt.js';
import { type AttemptOptions, attempt, type Run, type RunRequest, storeResult } from './attempt.js';

/** Runs an experiment until it has a verdict. Every attempt is stored. */
export async function run(request: RunRequest, options: AttemptOptions): Promise<Run> {
  const earlier: { attempt: Attempt; dir: string }[] = [];
  for (let stretch: number | undefined; ; ) {
    const latest = await attempt(request, options, { earlier, stretch });
    storeResult(latest);
    if (!latest.decision.retry) return latest;
    earlier.push({ attempt: latest.attempt, dir: latest.result.dir });
    stretch = latest.decision.retry.stretch;
  }
}
