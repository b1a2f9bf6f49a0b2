import type { WorldName } from '../../core/history/events.js';
import type { FindingCode } from './names.js';

/** The I-th of N parts of a suite, counted from 1. */
export interface Shard {
  readonly index: number;
  readonly of: number;
}

export interface Origin {
  readonly commit?: string;
  /** The CI system's id for the pipeline, which all its shards share. */
  readonly pipeline?: string;
}

/** What the runs of one command share. Each run stores a copy, so folders from many machines can be merged. */
export interface Suite extends Origin {
  readonly id: string;
  readonly command: 'run' | 'accept' | 'check' | 'sweep' | 'tune' | 'hunt';
  /** The world that was asked for. A model is simulated in any case. */
  readonly world?: WorldName;
  /** How many runs the command planned, if known. */
  readonly planned?: number;
  /** The planned runs of each experiment. */
  readonly plan?: readonly { readonly name: string; readonly runs: number }[];
  /** Everything under ./experiments was asked for. */
  readonly whole?: true;
  /** A digest of the working directory, which tells two projects' suites apart. */
  readonly project?: string;
  /** The working directory, from the top of the checkout. Absolute if there is no checkout. */
  readonly folder?: string;
  /** From --runner. */
  readonly runner?: string;
  /** Added by `report` when the judged runs differ in `folder` or `runner`. Shown after the experiment's name. */
  readonly label?: string;
  /** Of a whole suite: the baselines that had no experiment. */
  readonly orphans?: readonly string[];
  readonly strict?: true;
  /** From --set and --profile, as `key=value`. */
  readonly overrides?: readonly string[];
  /** `experiments` counts those of all the shards, and `digest` is of their names. */
  readonly shard?: Shard & { readonly experiments: number; readonly digest?: string };
  /** Of a check: the command line that was drilled, and what was left out. */
  readonly subject?: string;
  readonly notTried?: readonly string[];
  /** Of a check: a digest of its options, made without their secrets. */
  readonly options?: string;
  /** The findings of --ignore. */
  readonly ignored?: readonly FindingCode[];
}
