import type { Run } from '../run/attempt.js';
import type { CheckTarget } from './check-target.js';
import type { Drill, Ran } from './drill.js';
import type { DrillSettings } from './drill-settings.js';
import type { Subject } from './subject.js';

export type RunSettings = (written: DrillSettings, once?: boolean) => Promise<Run | undefined>;

/** Runs a drill and its follow-ups. Gives nothing if the check is interrupted. */
export async function runDrill(
  subject: Pick<Subject, 'build'>,
  drill: Drill,
  target: CheckTarget,
  known: object,
  runSettings: RunSettings,
): Promise<Ran | undefined> {
  const runWith = async (timings: object, briefTimeout?: string): Promise<Ran | undefined> => {
    const written = subject.build(drill, target, timings);
    const run = await (briefTimeout
      ? runSettings(
          subject.build(drill, { ...target, readyTimeout: target.readyTimeout ?? briefTimeout }, timings),
          true,
        )
      : runSettings(written));
    return run && { written, run, timings };
  };

  let ran = await runWith(known, drill.firstReadyTimeout);
  for (const { when, change, keepsFirst, mostTimes = 1 } of drill.followUps ?? [])
    for (let times = 0; times < mostTimes && ran && when(ran, target); times++) {
      const again = await runWith({ ...ran.timings, ...(typeof change === 'function' ? change(ran) : change) });
      if (!keepsFirst?.(ran.run, again?.run)) ran = again;
    }
  return ran;
}
