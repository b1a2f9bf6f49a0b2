import type { GivenOptions } from '../../kinds/http/check-options.js';
import type { BaseExperiment } from './base-experiment.js';
import type { Pid1Coverage } from './pid1-coverage.js';

/** The options that describe the server. */
export interface ServerOptions extends Omit<GivenOptions, 'experiment' | 'only' | 'accept' | 'save' | 'resultsDir'> {
  readonly command: readonly string[];
}

/** The same, with what the experiment, the platform and the defaults add. */
export interface CheckTarget extends ServerOptions {
  readonly path: string;
  readonly method: string;
  /** From --experiment. The options are laid over it. */
  readonly base?: BaseExperiment;
  /** The signal and the grace that apply: the options', or else the platform's. */
  readonly stop?: { readonly signal?: string; readonly graceMs?: number };
  readonly pid1Coverage?: Pid1Coverage;
}

/** Part of an experiment, in the keys of its file. */
export type Section = Readonly<Record<string, unknown>>;
