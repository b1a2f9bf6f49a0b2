import type { Shard } from './suite.js';

/** What a hunt tried and found. docs/reference/formats.md describes each field. */
export interface HuntSummary {
  /** As `--goal` takes them. */
  readonly goal: readonly string[];
  readonly seed: number;
  readonly shard?: Shard;
  /** How many runs with faults ended in each way. */
  readonly trials: Readonly<Record<TrialOutcome, number>>;
  /** The length of the work with no fault. */
  readonly workMs: number;
  readonly coverage: readonly FaultCoverageRow[];
  /** What the hunt left out, and why. */
  readonly notTried: readonly string[];
  readonly moments: readonly TriedMoment[];
  readonly counterexample?: Counterexample;
}

/** `unclear`: the run shows nothing about the goal, or the machine may explain its miss. */
export type TrialOutcome = 'held' | 'failed' | 'unclear';

export interface FaultCoverageRow {
  /** Such as "kill" or "replace db". */
  readonly fault: string;
  /** How often the fault acted in a run that met the goal. */
  readonly held: number;
  /** The longest stretch of the work with no such moment. */
  readonly widestGapMs: number;
}

export interface TriedMoment {
  readonly fault: string;
  /** From the start of the work. */
  readonly atMs: number;
  /** `suspect`: the run failed, and had more faults than the failure needs. */
  readonly outcome: 'held' | 'suspect' | 'failed';
}

export interface Counterexample {
  /** As an experiment's `faults` has them. */
  readonly faults: readonly object[];
  /** The other settings that differ from the experiment's, by key. */
  readonly settings: Readonly<Record<string, string>>;
  /** The part of the goal that these faults are held to. */
  readonly expect: object;
  /** Of the runs that were made after the shrinking, `failed` missed the goal in the same way. */
  readonly repeats: { readonly failed: number; readonly of: number };
  /** False if the budget or an interruption ended the shrinking. */
  readonly shrunk: boolean;
  readonly foundInTrial: number;
}
