import type { GivenOptions } from '../../kinds/shared/check-options.js';

/** The options that describe the program, and how to drill it. */
export interface TargetOptions
  extends Omit<GivenOptions, 'experiment' | 'only' | 'skip' | 'accept' | 'save' | 'resultsDir'> {
  readonly command: readonly string[];
}

/** The same, with what the experiment, the platform and the defaults add. Each subject adds more of its own. */
export interface CheckTarget extends TargetOptions {
  /** The signal and the grace that apply: the options', or else the platform's. */
  readonly stop?: { readonly signal?: string; readonly graceMs?: number };
}

/** Part of an experiment, in the keys of its file. */
export type Section = Readonly<Record<string, unknown>>;
