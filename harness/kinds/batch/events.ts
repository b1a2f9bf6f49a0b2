export const INTERRUPTIONS = ['stop', 'kill', 'overlap'] as const;
export type Interruption = (typeof INTERRUPTIONS)[number];

/** A round begins from the prepared state. The contents of files are compared during the run, and only what differs is kept. */
export interface BatchEvents {
  /** The first clean run has ended well. `steps` is 0 if none could be recorded, and `whyNoSteps` may then say why. */
  'ran-clean': { readonly tookMs: number; readonly steps: number; readonly whyNoSteps?: string };
  /** No result can be trusted, or it would not be safe to go on. `generation`: the run of the command that shows this. */
  'batch-abandoned': { readonly why: string; readonly generation?: number };
  /** A round with an interruption. `moment` completes "killed …". Unless it `met` the command at work, nothing followed. */
  'round-ended': {
    readonly round: number;
    readonly beganMs: number;
    readonly moment: string;
    readonly byTime?: true;
    readonly met: boolean;
    /** Why the data could not be put back as it stood at the step. */
    readonly whyNoSteps?: string;
    /** The rerun, or the copy that was started second. */
    readonly generation?: number;
    /** How the rerun failed where a second clean run does not; or both copies did. */
    readonly failure?: string;
    /** With a `failure`: the command was given up on, and had been running since then. */
    readonly hungSinceMs?: number;
  };
  /** What a round left is neither what one clean run leaves, nor what two leave. */
  'round-differed': { readonly round: number; readonly differences: readonly string[] };
  /** The lists have names of files and tables. */
  compared: {
    /** What a clean run makes, changes or removes. */
    readonly results: number;
    /** Those that differ between clean runs, in some values that were then left out. */
    readonly varying: readonly string[];
    readonly changedBySecondRun: readonly string[];
    readonly leftovers: readonly string[];
    /** Sentences about a log or a summary, in the first round that held and left it with a number that no clean run does. */
    readonly doubts?: readonly string[];
    /** Each with its reason. */
    readonly notCompared: readonly string[];
  };
}

declare module '../../core/history/events.js' {
  interface EventFields extends BatchEvents {}
}
