import type { EventOf } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import type { FindingCode, KnownFinding } from '../../kinds/experiment/names.js';
import type { ProcessPlan } from '../../kinds/shared/process/plan.js';
import type { Run } from '../run/attempt.js';
import type { CheckTarget } from './check-target.js';
import type { DrillSettings } from './drill-settings.js';

/** The parts of a process's life, in the order in which a check shows them. */
export const DRILL_GROUPS = ['start', 'running', 'stop', 'crash'] as const;
export type DrillGroup = (typeof DRILL_GROUPS)[number];

/** One experiment that `check` builds from the target, with all that is particular to it. */
export interface Drill<Target extends CheckTarget = CheckTarget, Timings = object, Spec = unknown> {
  readonly name: string;
  readonly group: DrillGroup;
  readonly description: string;
  /** The drills that stand in its place, such as one for each service. Their names begin with its own. */
  variants?(target: Target): readonly Drill<Target, Timings, Spec>[];

  /** For a drill that is not in the default set. */
  readonly option?: DrillOption<Target>;
  /** Why the drill cannot be run in the target's protocol. */
  unfitFor?(target: Target): string | undefined;
  /** Findings of earlier drills after which this one could only show their symptoms. */
  readonly skipAfter?: readonly FindingCode[];
  /** All that the drill is about, if that is so little. With these ignored, it is skipped. */
  readonly shows?: readonly FindingCode[];
  /** Why the drill would say nothing about this server, given the histories of the control and of the drills since. */
  skipFor?(control: History, target: Target, later: readonly History[]): string | undefined;
  /** The same, where only the drill's own run can show that. */
  skipOnceRun?(ran: Ran<Timings>, target: Target): string | undefined;
  /** The drill needs requests in flight at its signal. With `handler`, their responses must be made after it. */
  readonly needsWork?: 'request' | 'handler';

  spec(timings: Timings, target: Target): Spec;
  /** Unless --ready-timeout is given, the first run waits only this long. It gets one attempt. */
  readonly firstReadyTimeout?: string;
  /** Considered in this order. */
  readonly followUps?: readonly FollowUp<Target, Timings>[];

  /** The timings for the later drills. */
  learn?(ran: Ran<Timings>): Timings;
  /** Why a later drill is pointless, given how this one went. */
  rulesOut?(later: Drill, ran: Ran<Timings>): string | undefined;
  /** The later drills build on this one's stop, so their `skipAfter` applies to all its findings. */
  readonly isOrdinaryStop?: true;

  /** Which of a run's findings are faults of the server. By default, all. */
  findings?(all: readonly KnownFinding[]): KnownFinding[];
  /** Findings that any run may show, and that the subject's other drills leave to this one. */
  readonly reportsAlone?: readonly FindingCode[];
  /** What a run that passed could not show. */
  notTried?(history: History, plan: ProcessPlan): readonly (string | false)[];
  /** An option, ready to paste, that would let the drill run or show more, and what that `tries`. */
  suggests?(target: Target, control: History): { readonly option: string; readonly tries: string } | undefined;
  /** Whether the run would have shown this finding, if the server had the fault. By default, if nothing is `notTried`. */
  couldShow?(code: FindingCode, history: History, plan: ProcessPlan): boolean;
  /** What the drill finds depends on a request's falling into a short window, so `--accept` runs it several times. */
  readonly races?: true;
  /** What to do if the fault met nothing under way. */
  readonly advice?: string;
  /** What to do if the server exited unasked. */
  adviceOnExit?(exit: EventOf<'exited'>): string | undefined;
  /** For the drill's row, beside the counts. */
  facts?(run: Run): string[];
  readonly omitsDowntime?: true;
}

export interface DrillOption<Target> {
  /** The value that adds the drill, if there is one. */
  given(target: Target): unknown;
  readonly usage: string;
  /** The option as it can be pasted, if it needs nothing of the user's own. */
  readonly example?: string;
  /** What is not tried without it. */
  readonly tries: string;
  /** Why the option would not add the drill. `isCovered` if the other drills try the same. */
  unavailable?(target: Target): { readonly why: string; readonly isCovered?: true } | undefined;
}

/** Another run of a drill, where the last leaves two causes open. It becomes the drill's result. */
export interface FollowUp<Target, Timings> {
  when(last: Ran<Timings>, target: Target): boolean;
  readonly change?: Partial<Timings> | ((last: Ran<Timings>) => Partial<Timings>);
  /** How often it may run while `when` holds. By default, once. */
  readonly mostTimes?: number;
  /** The earlier run stays the result. There is no second if the check is interrupted. */
  keepsFirst?(first: Run, second: Run | undefined): boolean;
}

export interface Ran<Timings = object> {
  readonly written: DrillSettings;
  readonly run: Run;
  /** Those that it ran with. */
  readonly timings: Timings;
}
