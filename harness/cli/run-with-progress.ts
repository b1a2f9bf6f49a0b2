import type { Run, RunRequest } from '../commands/run/attempt.js';
import { runSuite } from '../commands/run/suite.js';
import type { RunResult } from '../kinds/experiment/result.js';
import type { Suite } from '../kinds/experiment/suite.js';
import { Progress } from '../output/terminal/progress.js';
import { type CommonOptions, worldOf } from './options.js';
import { print } from './output.js';

/** Runs the requests with live progress. Without --json, prints what `describe` returns for each run. */
export async function runWithProgress(
  requests: readonly RunRequest[],
  options: CommonOptions & { readonly suite: Suite },
  signal: AbortSignal,
  describe: (run: Run) => string | undefined = () => undefined,
): Promise<RunResult[]> {
  const progress = new Progress(process.stderr);
  try {
    return await runSuite(requests, {
      world: worldOf(options),
      resultsDir: options.results,
      parallel: options.parallel ?? 1,
      signal,
      suite: options.suite,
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
