import type { WorldName } from '../history/events.js';

/** The I-th of N parts of a suite, counted from 1. */
export interface Shard {
  readonly index: number;
  readonly of: number;
}

/** What the runs of one command share. Each carries it, so that folders from many machines can simply be put together. */
export interface Suite {
  readonly id: string;
  readonly command: 'run' | 'accept' | 'check' | 'sweep' | 'tune';
  /** What was asked for. A model runs in the simulated world in any case. */
  readonly world?: WorldName;
  readonly commit?: string;
  /** The CI system's id for the pipeline, which all its shards share. */
  readonly pipeline?: string;
  /** How many runs the command set out to make, where it knew. */
  readonly planned?: number;
  /** `experiments` counts those of all the shards. */
  readonly shard?: Shard & { readonly experiments: number };
  /** Of a check: the command line that was drilled, and what was left out. */
  readonly subject?: string;
  readonly notTried?: readonly string[];
}
