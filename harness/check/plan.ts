/** What a check will run. Bad input is refused here, before anything starts. */

import type { Imported } from '../experiment/imported.js';
import type { FindingCode } from '../experiment/names.js';
import { checkRunnable } from '../run/worlds.js';
import { controlSettings } from './check.js';
import { drillSettings } from './run-drill.js';
import { prepareToSave } from './save.js';
import { type DrillSelection, ignoredCodes, selectDrills } from './selection.js';
import { ASSUMED_TIMINGS } from './server-timings.js';
import { asExperiment, type CheckTarget } from './target.js';

export interface CheckRequest extends CheckTarget {
  readonly only?: readonly string[];
  /** The folder to write the drills to. */
  readonly save?: string;
}

export interface CheckPlan extends DrillSelection {
  readonly target: CheckTarget;
  /** What is drilled, for headings and reports. */
  readonly subject: string;
  readonly ignore: readonly FindingCode[];
  readonly imported?: Imported;
  readonly saveDir?: string;
}

export function planCheck({ only, save: saveDir, ...given }: CheckRequest): CheckPlan {
  const ignore = ignoredCodes(given.ignore);
  const asGiven = asExperiment(controlSettings(given));
  // The drill that sends the signal twice must know what the platform's is.
  const stopSignal = 'worker' in asGiven.plan ? asGiven.plan.supervisor.stop.signal : undefined;
  const target: CheckTarget = { ...given, ignore, stopSignal };
  const { drills, notTried } = selectDrills(target, only);
  const planned = [controlSettings(target), ...drills.map((drill) => drillSettings(drill, target, ASSUMED_TIMINGS))];
  for (const written of planned) checkRunnable('real', asExperiment(written));
  const names = planned.map(({ name }) => name);
  if (saveDir !== undefined) prepareToSave(saveDir, names);
  return { target, subject: given.command.join(' '), drills, notTried, ignore, imported: asGiven.imported, saveDir };
}
