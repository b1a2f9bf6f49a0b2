/** The options of the functions that take an experiment. */

import * as z from 'zod';
import { LIMITS } from '../core/config/limits.js';
import type { WorldName } from '../core/history/events.js';
import { EXPERIMENT_NAME } from '../storage/files/catalog.js';
import { ABORT_SIGNAL, BOOLEAN, STRING, STRINGS } from './read-options.js';

export interface LoadOptions {
  /** Overrides, as for `--set`: `['supervisor.stop.grace=500ms']`. */
  readonly set?: readonly string[];
  /** For an object: the name of its baseline and of its run's folder. Default: `experiment`. */
  readonly name?: string;
  /** For an object: the folder that its paths and commands start from. Default: the working directory. */
  readonly dir?: string | URL;
}

/** Leaves room for the time and the suffix in the name of a run's folder. */
const MOST_NAME_BYTES = 200;

const PATH_OR_URL: z.ZodType<string | URL> = z.union([z.string(), z.instanceof(URL)]).describe('a path or a file: URL');

export const LOAD_OPTIONS = {
  set: STRINGS,
  name: z
    .string()
    .refine((name) => EXPERIMENT_NAME.test(name) && Buffer.byteLength(name) <= MOST_NAME_BYTES)
    .describe(`letters, digits and hyphens, as in deploy-api, up to ${MOST_NAME_BYTES} bytes`),
  dir: PATH_OR_URL,
} satisfies Record<keyof LoadOptions, z.ZodType>;

export interface RunOptions extends LoadOptions {
  /** Default: `real`. */
  readonly world?: WorldName;
  /** Holds `baselines/` and `runs/`. Default: `results`. */
  readonly resultsDir?: string;
  readonly runner?: string;
  readonly requireBaseline?: boolean;
  /** As `requireBaseline`, and a varying metric that nothing gates on this runner fails the run too. */
  readonly strict?: boolean;
  /** Aborting ends the run, which then resolves as partial. */
  readonly signal?: AbortSignal;
}

export const RUN_OPTIONS = {
  world: z.enum(['real', 'simulated']).describe('"real" or "simulated"'),
  resultsDir: STRING,
  runner: STRING,
  requireBaseline: BOOLEAN,
  strict: BOOLEAN,
  signal: ABORT_SIGNAL,
} satisfies Record<Exclude<keyof RunOptions, keyof LoadOptions>, z.ZodType>;

export interface AcceptOptions extends Omit<RunOptions, 'requireBaseline' | 'strict'> {
  /** How many runs the ranges are taken from. Default: 1. */
  readonly repeat?: number;
}

export const ACCEPT_OPTIONS = {
  ...RUN_OPTIONS,
  repeat: z.int().min(1).max(LIMITS.repeat).describe(`a whole number from 1 to ${LIMITS.repeat}`),
};

/** Each function takes them all, so that one object of options may be given to each. */
export const OPTION_NAMES: readonly string[] = Object.keys({ ...LOAD_OPTIONS, ...ACCEPT_OPTIONS });
