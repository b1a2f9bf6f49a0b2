import type { Cause } from '../history/events.js';
import type { Detected } from './diagnose.js';
import type { Disturbance } from './disturbance.js';
import type { Blame, LossGroup } from './loss-group.js';
import type { Metrics } from './metric.js';
import type { ReasonCode } from './reason-codes.js';
import type { Finding } from './rule.js';
import type { Basis, Miss } from './waiting.js';

/** The part of an assessment that a result keeps. */
export interface Observations {
  readonly summary: string;
  readonly metrics: Metrics;
  /** The dropped requests, by cause. */
  readonly causes: Partial<Record<Cause, number>>;
  readonly losses: readonly LossGroup[];
  /** For a model: a row for each site. The rows' numbers are metrics too. */
  readonly sites?: readonly SiteRow[];
  /** Behind a balancer: a row for each replica. */
  readonly replicas?: readonly Row[];
  /** With a mix: a row for each route. */
  readonly routes?: readonly Row[];
  /** The start of one response for each route and status that was rejected, masked. */
  readonly rejections?: readonly { readonly status: number; readonly route?: string; readonly body: string }[];
  /** With an audit: the first of the writes that were answered and not stored. */
  readonly lostWrites?: readonly (Blame & {
    readonly id: string;
    readonly route?: string;
    readonly answeredMs: number;
  })[];
  readonly findings: readonly Finding[];
  /** What the run did not test, or did without being asked. Absent if there is nothing to say. */
  readonly notices?: readonly string[];
  readonly disturbance: Disturbance;
}

/** What a kind of experiment reads from its history, before any expectation or baseline is consulted. */
export interface Assessment extends Observations {
  /** With the symptoms that a result does not show. */
  readonly findings: readonly Detected[];
  /** The lines of losses.ndjson. */
  lossRecords(): Iterable<object>;
  /** What a miss rests on, for a run that was disturbed. */
  basisOf?(miss: Miss): Basis;
  /** A fault's signal went out so late that a pass may not show what the experiment asks. */
  readonly faultWasLate?: boolean;
  /** Findings that need a stop, in a run that had none. */
  readonly untestedFindings?: readonly string[];
  readonly neverReady?: string;
  /** The worker might have got ready with more time. */
  readonly mayJustBeSlow?: boolean;
  /** Why the run did not test what it was meant to. A forbidden finding still fails the run. */
  readonly untested: readonly Untested[];
  /** How the worker failed with no fault to explain it. A failed expectation then counts, even if a fault went untested. */
  readonly ownFailure?: string;
  /** Why the run's metrics cannot be trusted at all. */
  readonly invalid?: string;
  /** Why the run cannot pass, though it may fail. No gate looks at the metrics and findings in `unjudged`. */
  readonly unproven?: { readonly reason: string; readonly unjudged: readonly string[] };
  /** Each holds unless `expect` names its metric, or requires or ignores the finding in `unless`. */
  readonly impliedExpectations?: readonly {
    readonly metric: string;
    readonly value: number;
    readonly unless: string;
  }[];
}

/** A row of a table in a result. Its first field names it. */
export type Row = Readonly<Record<string, string | number | null | readonly string[]>>;

export type SiteRow = Row & { readonly site: string };

export interface Untested {
  readonly reasonCode: ReasonCode;
  readonly reason: string;
  /** The fault fired after its target had exited by itself. */
  readonly targetCrashed?: boolean;
}
