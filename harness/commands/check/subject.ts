import type { DrillContext } from '../../judge/policy.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { OptionName } from '../../kinds/shared/check-options.js';
import type { Run } from '../run/attempt.js';
import type { CheckTarget, TargetOptions } from './check-target.js';
import type { Drill, Ran } from './drill.js';
import type { DrillSettings } from './drill-settings.js';

/** A sort of program that `check` drills. `Timings` is what its drills learn of the program, and `Spec` what each adds to the target. */
export interface Subject<Target extends CheckTarget = CheckTarget, Timings = object, Spec = unknown> {
  /** Of the drills' experiments. */
  readonly kind: Experiment['kind'];
  /** As in "does not apply to a queue worker". */
  readonly noun: string;
  /** Whether its drills read this option. Any other is refused, except those that are about the check itself. */
  takes(option: OptionName): boolean;
  /** In the order in which they run. The first is the control. */
  readonly drills: readonly [Drill<Target, Timings, Spec>, ...Drill<Target, Timings, Spec>[]];
  /** For drills that are checked or saved without a control run to go by. */
  readonly assumedTimings: Timings;

  /** Refuses options that do not fit together. */
  targetOf(options: TargetOptions, experiment: Experiment | undefined): Target;
  build(drill: Drill<Target, Timings, Spec>, target: Target, timings: Timings): DrillSettings;
  /** What of the target no drill covers. */
  notTried?(target: Target): readonly string[];
  /** The timings for the next drill, after one that has no `learn`. By default, those from before it. */
  timingsAfter?(ran: Ran<Timings>, before: Timings): Timings;
  /** What to do if a fault met nothing under way, unless the drill has advice of its own. */
  adviceOnNoWork?(run: Run): string | undefined;
  /** Stored with each run after the control. */
  contextOf?(timings: Timings): DrillContext;
}
