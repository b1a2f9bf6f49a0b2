/** Runs the drills in turn, each timed from what the ones before it showed. */

import type { Run, RunRequest } from '../run/attempt.js';
import { against } from './baseline/compare.js';
import { type Gate, repeatDrill } from './baseline/repeat.js';
import type { CheckTarget } from './check-target.js';
import type { Drill } from './drill.js';
import { type DrillResult, leftoversOf } from './drill-result.js';
import { drillSettings, runDrill } from './run-drill.js';
import { ASSUMED_TIMINGS } from './server-timings.js';
import { skipReason } from './skip-reason.js';
import { SLOW_ROUTE_MS } from './slow-routes.js';
import { asExperiment } from './target.js';

export interface DrillRunner {
  /** Gives nothing if the check is interrupted before the run. */
  run(request: RunRequest): Promise<Run | undefined>;
  finished(result: DrillResult): void;
}

/** The results take no account of what is accepted, so that a baseline changes no drill's follow-ups, and skips none. */
export async function check(
  target: CheckTarget,
  drills: readonly Drill[],
  runner: DrillRunner,
  gate: Gate,
): Promise<DrillResult[]> {
  const results: DrillResult[] = [];
  const record = (result: DrillResult): void => {
    results.push(result);
    runner.finished(against(gate.entries, results).at(-1) ?? result);
  };

  let timings = ASSUMED_TIMINGS;
  for (const drill of drills) {
    const skipped = skipReason(drill, results, target);
    if (skipped) {
      record({ drill, written: drillSettings(drill, target, timings), skipped });
      continue;
    }
    // Until the control has run, nothing is known of the route.
    const context =
      results.length > 0 ? { hasSlowRoute: timings.workMs >= SLOW_ROUTE_MS, after: leftoversOf(results) } : {};
    const ran = await repeatDrill(drill, gate, () =>
      runDrill(drill, target, timings, (written, once) =>
        runner.run({
          experiment: asExperiment(written),
          policy: { expectations: true, errors: true, once, drill: context },
        }),
      ),
    );
    if (!ran) break;
    record({ drill, ...ran });
    // A busy machine that made one drill miss says nothing about the route.
    timings = drill.learn?.(ran) ?? (ran.timings.byEvents ? { ...ran.timings, aim: timings.aim } : ran.timings);
  }
  return results;
}
