import type { Baseline, ExperimentSource, Runner } from './baseline/baseline.js';

/** What a command holds a run to. It is plain data, and is stored with the run, so `report` judges as the command did. */
export interface Policy {
  readonly expectations: boolean;
  /** An error that nothing accepts fails the run: any, or only one with these codes. */
  readonly errors?: true | readonly string[];
  readonly baseline?: {
    readonly stored: Baseline | undefined;
    readonly runner: Runner;
    readonly required: boolean;
    /** An ungated metric is then a notice too. */
    readonly strict?: boolean;
    readonly source?: ExperimentSource;
  };
  /** The faults were drawn at random, so one that never acts, or a metric that they leave unmeasured, is no objection. */
  readonly randomFaults?: boolean;
  /** One attempt only, whatever the doubt. For a command that follows up itself. */
  readonly once?: boolean;
  /** The metrics will be stored or compared, so a pass on a busy machine needs a second attempt to bear them out. */
  readonly keepsMetrics?: boolean;
  /** The run is a drill of `check`. */
  readonly drill?: DrillContext;
}

/** What `check` knows beyond a drill's own run, and needs to put the drill's result into words. */
export interface DrillContext {
  readonly hasSlowRoute?: boolean;
  /** The drill before, if the server may have left state behind there, and how the server ended. */
  readonly after?: { readonly drill: string; readonly ended: string };
  /** The names under which the check's baseline accepts this run's errors, or a part of one. */
  readonly accepted?: readonly string[];
  /** The names of the errors that the baseline has for this drill, and that the drill no longer shows. */
  readonly gone?: readonly string[];
}
