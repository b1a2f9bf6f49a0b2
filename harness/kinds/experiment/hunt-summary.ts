import type { Side } from '../../core/world/steps.js';
import type { Shard } from './suite.js';

/** What a hunt tried and found. docs/reference/formats.md describes each field. */
export interface HuntSummary extends Partial<StepsSummary> {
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

export const STEP_FAULTS = ['kill', 'cut', 'stall', 'power-loss', 'power-loss-strict'] as const;
export type StepFault = (typeof STEP_FAULTS)[number];

export interface StepsSummary {
  readonly steps: readonly TriedStep[];
  /** What the budget did not reach. */
  readonly stepsLeft: readonly StepCell[];
}

/** One fault on one side of one step. */
export interface StepCell {
  /** Counted from 1 through the whole hunt. */
  readonly step: number;
  /** The route's name, or else its method and path; "item" for a job, and "put off" for the work of a timer. */
  readonly route: string;
  readonly request?: string;
  readonly label: string;
  /** The worker takes the step once it has answered. */
  readonly afterAnswer?: true;
  readonly side: Side;
  readonly fault: StepFault;
}

export interface TriedStep extends StepCell {
  readonly outcome: TrialOutcome;
  /** The step at which an equal state was tried, in place of this one. */
  readonly sameAs?: number;
  readonly reason?: string;
  readonly failure?: StepFailure;
  readonly warnings?: readonly { readonly code: string; readonly message: string; readonly fix: string }[];
}

export interface StepFailure {
  /** "killed after `db: COMMIT` and before `cache: LPUSH jobs`". */
  readonly moment: string;
  readonly finding?: string;
  readonly seen: string;
  readonly fix?: string;
}

export interface Counterexample {
  /** As an experiment's `faults` has them. */
  readonly faults: readonly object[];
  /** The other settings that differ from the experiment's, by key. */
  readonly settings: Readonly<Record<string, unknown>>;
  /** The part of the goal that these faults are held to. */
  readonly expect: object;
  /** Of the runs that were made after the shrinking, `failed` missed the goal in the same way. */
  readonly repeats: { readonly failed: number; readonly of: number };
  /** False if the budget or an interruption ended the shrinking. */
  readonly shrunk: boolean;
  readonly foundInTrial: number;
}
