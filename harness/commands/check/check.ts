/** Runs the drills in turn, each timed from what the ones before it showed. */

import type { Run, RunRequest } from '../run/attempt.js';
import { type Gate, repeatDrill } from './baseline/repeat.js';
import { type DrillResult, leftoversOf } from './drill-result.js';
import { asExperiment } from './drill-settings.js';
import type { CheckPlan } from './plan.js';
import { runDrill } from './run-drill.js';
import { skipReason, whyUnsuited } from './skip-reason.js';

export interface DrillRunner {
  /** Gives nothing if the check is interrupted before the run. */
  run(request: RunRequest): Promise<Run | undefined>;
  finished(): void;
}

/** The results take no account of what is accepted, so that a baseline changes no drill's follow-ups, and skips none. */
export async function check(
  { subject, target, drills }: CheckPlan,
  runner: DrillRunner,
  gate: Gate,
): Promise<DrillResult[]> {
  const results: DrillResult[] = [];
  const record = (result: DrillResult): void => {
    results.push(result);
    runner.finished();
  };

  let timings = subject.assumedTimings;
  for (const drill of drills) {
    const skipped = skipReason(drill, results, target);
    if (skipped) {
      const isUnsuited = whyUnsuited(drill, results, target) !== undefined;
      record({ drill, written: subject.build(drill, target, timings), skipped, isUnsuited });
      continue;
    }
    // Until the control has run, nothing is known of the program.
    const context = results.length > 0 ? { ...subject.contextOf?.(timings), after: leftoversOf(results) } : {};
    const ran = await repeatDrill(drill, gate, () =>
      runDrill(subject, drill, target, timings, (written, once) =>
        runner.run({
          experiment: asExperiment(written),
          policy: { expectations: true, errors: true, once, drill: context },
        }),
      ),
    );
    if (!ran) break;
    const unsuited = drill.skipOnceRun?.(ran, target);
    record(unsuited ? { drill, written: ran.written, skipped: unsuited, isUnsuited: true } : { drill, ...ran });
    timings = drill.learn?.(ran) ?? subject.timingsAfter?.(ran, timings) ?? timings;
  }
  return results;
}
