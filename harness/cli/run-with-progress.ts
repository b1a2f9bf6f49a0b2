import type { RunResult } from '../experiment/result.js';
import type { Suite } from '../experiment/suite.js';
import { Progress } from '../report/terminal/progress.js';
import type { Run, RunRequest } from '../run/attempt.js';
import { runSuite } from '../run/suite.js';
import { labelOverrides } from '../run/suite-info.js';
import { readOverrides } from './experiments.js';
import { type CommonOptions, worldOf } from './options.js';
import { print } from './output.js';

/** Runs the requests with live progress. Without --json, prints what `describe` returns for each run. */
export async function runWithProgress(
  requests: readonly RunRequest[],
  options: CommonOptions & { readonly suite: Suite },
  signal: AbortSignal,
  describe: (run: Run) => string | undefined = () => undefined,
): Promise<RunResult[]> {
  // The drills of a check have no file to override.
  const overrides = options.suite.command === 'check' ? undefined : labelOverrides(readOverrides(options));
  const progress = new Progress(process.stderr);
  try {
    return await runSuite(requests, {
      world: worldOf(options),
      resultsDir: options.results,
      parallel: options.parallel ?? 1,
      signal,
      suite: { ...options.suite, overrides },
      observer: {
        started: ({ name }) => progress.follow(name),
        finished: (run) => {
          const text = describe(run);
          progress.clear();
          if (text !== undefined && !options.json) print(text);
        },
      },
    });
  } finally {
    progress.close();
  }
}

export function repeated(request: RunRequest, times = 1): RunRequest[] {
  return Array.from({ length: times }, () => request);
}
