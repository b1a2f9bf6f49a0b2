import type { Run } from '../run/attempt.js';
import type { CheckTarget } from './check-target.js';
import type { Drill, Ran } from './drill.js';
import { formatMs } from './drills/shared/parts.js';
import type { ServerTimings } from './server-timings.js';
import { buildDrill, type DrillSettings } from './target.js';

export type RunSettings = (written: DrillSettings, once?: boolean) => Promise<Run | undefined>;

export function drillSettings(drill: Drill, target: CheckTarget, timings: ServerTimings): DrillSettings {
  const spec = drill.spec(timings, target);
  const readyTimeout = target.readyTimeout ?? spec.readyTimeout ?? formatMs(Math.max(10_000, 5 * timings.startMs));
  return buildDrill(drill.name, drill.description, target, spec, readyTimeout, timings.step);
}

/** Runs a drill and its follow-ups. Gives nothing if the check is interrupted. */
export async function runDrill(
  drill: Drill,
  target: CheckTarget,
  known: ServerTimings,
  runSettings: RunSettings,
): Promise<Ran | undefined> {
  const runWith = async (timings: ServerTimings, briefTimeout?: string): Promise<Ran | undefined> => {
    const written = drillSettings(drill, target, timings);
    const run = await (briefTimeout
      ? runSettings(
          drillSettings(drill, { ...target, readyTimeout: target.readyTimeout ?? briefTimeout }, timings),
          true,
        )
      : runSettings(written));
    return run && { written, run, timings };
  };

  let ran = await runWith(known, drill.firstReadyTimeout);
  for (const { when, change, keepsFirst, mostTimes = 1 } of drill.followUps ?? [])
    for (let times = 0; times < mostTimes && ran && when(ran, target); times++) {
      const again = await runWith({ ...ran.timings, ...change });
      if (!keepsFirst?.(ran.run, again?.run)) ran = again;
    }
  return ran;
}
