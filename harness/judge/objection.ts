/** What stands between a run and a pass, as data. `describe.ts` makes the sentences. */

import type { Difference } from './baseline/compare.js';
import type { Disturbance } from './disturbance.js';
import type { FailedExpectation } from './expectations.js';
import type { ReasonCode } from './reason-codes.js';
import type { Basis, Weighing } from './waiting.js';

/** Why the run did not test what it was meant to. */
export interface NotTried {
  readonly type: 'not-tried';
  readonly code: ReasonCode;
  /** Absent for a phase of load. */
  readonly fault?: { readonly index: number; readonly do: string };
  /** Follows the fault's name, as in "never fired: …". */
  readonly seen: string;
  /** The fault fired after its target had exited by itself. */
  readonly targetCrashed?: boolean;
  /** A calm machine would have shown the same. */
  readonly timingIndependent?: boolean;
}

/** What a kind of experiment reads from the history alone. */
export type OfEvidence =
  | NotTried
  | { readonly type: 'never-ready'; readonly seen: string; readonly basis: Basis }
  /** No metric of the run can be trusted. `timingIndependent`: a calm machine would have shown the same. */
  | { readonly type: 'invalid'; readonly seen: string; readonly timingIndependent?: boolean }
  /** The run may fail, and cannot pass. No gate looks at the metrics and findings in `unjudged`. */
  | { readonly type: 'unproven'; readonly seen: string; readonly unjudged: readonly string[] }
  /** The worker failed with no fault to explain it. That counts only beside something that was not tried. */
  | { readonly type: 'own-failure'; readonly seen: string }
  /** A signal went out so late that it may have spared the requests that it was meant to meet. */
  | { readonly type: 'late-fault' };

/** The harness could not carry the run through, so the run says nothing about the worker. */
export type OfHarness =
  | { readonly type: 'unfinished'; readonly code: 'cut-off' | 'interrupted' | 'deadline'; readonly afterMs: number }
  | {
      readonly type: 'unfinished';
      readonly code: 'over-limit' | 'bad-input' | 'harness-error';
      readonly detail: string;
    }
  | {
      readonly type: 'unfinished';
      readonly code: 'unsendable';
      readonly requests: number;
      readonly systemCode: string;
    };

export type OfPolicy =
  /** `needsNoFault`: the miss counts even if a fault was not tried. */
  | { readonly type: 'miss'; readonly miss: FailedExpectation; readonly needsNoFault: boolean }
  | { readonly type: 'regression'; readonly difference: Difference }
  | { readonly type: 'error'; readonly finding: string }
  | { readonly type: 'weak-baseline'; readonly notice: string };

/** What a decision adds about the machine and the attempts. */
export type OfAttempts =
  | { readonly type: 'machine-may-explain'; readonly disturbance: Disturbance; readonly weighing?: Weighing }
  | { readonly type: 'machine-cannot-explain'; readonly weighing: Weighing }
  | { readonly type: 'passed-when-busy' | 'busy-earlier'; readonly disturbance: Disturbance }
  | { readonly type: 'worse-when-stretched'; readonly stretch: number; readonly differences: readonly Difference[] }
  | { readonly type: 'confirmed' }
  | { readonly type: 'earlier-attempt'; readonly number: number; readonly because: readonly Objection[] }
  | { readonly type: 'out-of-attempts'; readonly attempts: number };

export type Objection = (OfEvidence | OfHarness | OfPolicy | OfAttempts) & {
  /** In a disturbed run: whether the objection holds in spite of the machine. */
  readonly weighing?: Weighing;
};

/** None if nothing was seen. */
export const ifSeen = (type: 'invalid' | 'own-failure', seen: string | undefined): OfEvidence[] =>
  seen === undefined ? [] : [{ type, seen }];

export const unprovenIf = (seen: string | undefined, unjudged: readonly string[] = []): OfEvidence[] =>
  seen === undefined ? [] : [{ type: 'unproven', seen, unjudged }];

export function ofType<Type extends Objection['type']>(
  objections: readonly Objection[],
  ...types: readonly Type[]
): (Objection & { readonly type: Type })[] {
  return objections.filter((each): each is Objection & { readonly type: Type } =>
    types.some((type) => type === each.type),
  );
}
