import type { Cause, InvariantResult } from '../core/history/events.js';
import type { Outcome } from '../core/history/request-table.js';
import type { Detected } from './diagnose.js';
import type { Disturbance } from './disturbance.js';
import type { Blame, LossGroup } from './loss-group.js';
import type { Metrics } from './metric.js';
import type { OfEvidence } from './objection.js';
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
  /** With a flow: a row for each step, and where and why flows broke. */
  readonly steps?: readonly Row[];
  readonly brokenFlows?: readonly BrokenFlows[];
  /** The start of one response for each route and status that was rejected, masked. */
  readonly rejections?: readonly { readonly status: number; readonly route?: string; readonly body: string }[];
  /** With an audit: the first of the writes that were answered and not stored. */
  readonly lostWrites?: readonly (Blame & {
    readonly id: string;
    /** The server gave the id to a later write too. */
    readonly reused?: true;
    readonly route?: string;
    readonly answeredMs: number;
  })[];
  /** How each invariant stood after the faults. */
  readonly invariants?: readonly InvariantOutcome[];
  readonly findings: readonly Finding[];
  /** What the run did not test, or did without being asked. Absent if there is nothing to say. */
  readonly notices?: readonly string[];
  readonly disturbance: Disturbance;
}

export interface InvariantOutcome {
  readonly name: string;
  readonly outcome: InvariantResult;
  /** What shows that it is broken, why it could not be asked, or what it printed that was not compared. Masked. */
  readonly seen?: string;
  /** It held by its exit code alone, though its command printed rows that it had not printed before the load. */
  readonly printedRows?: true;
}

/** What a kind of experiment reads from its history, before any expectation or baseline is consulted. */
export interface Assessment extends Observations {
  /** With the symptoms that a result does not show. */
  readonly findings: readonly Detected[];
  /** The lines of losses.ndjson. */
  lossRecords(): Iterable<object>;
  /** What a miss rests on, for a run that was disturbed. */
  basisOf?(miss: Miss): Basis;
  /** Findings that need a stop, in a run that had none. */
  readonly findingsNotTried?: readonly string[];
  readonly objections: readonly OfEvidence[];
}

/** Flows that broke at one step, in one way. The outcome is that of the step's last attempt. */
export interface BrokenFlows extends Omit<LossGroup, 'outcome' | 'stage'> {
  readonly step: string;
  readonly outcome: Outcome;
  /** The value that the step was answered without. */
  readonly missing?: string;
  /** With `state-lost`: what came between the steps. */
  readonly fault?: string;
}

/** A row of a table in a result. Its first field names it. */
export type Row = Readonly<Record<string, string | number | null | readonly string[]>>;

export type SiteRow = Row & { readonly site: string };
