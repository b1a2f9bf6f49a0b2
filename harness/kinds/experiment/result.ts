import type { Ending, WorldName } from '../../core/history/events.js';
import type { Observations } from '../../judge/assessment.js';
import type { Decision } from '../../judge/attempt.js';
import type { Comparison } from '../../judge/baseline/compare.js';
import type { FailedExpectation } from '../../judge/expectations.js';
import type { StatedDecision } from '../../judge/verdict.js';
import type { Weighing } from '../../judge/waiting.js';
import type { Exits } from './exits.js';
import type { HuntSummary } from './hunt-summary.js';
import type { Imported } from './imported.js';
import type { FindingCode, KindName, KnownFinding, KnownMetrics } from './names.js';
import type { Suite } from './suite.js';

/** A judged history, without the fields about where the run is stored. */
export interface Judgement extends StatedDecision, Pick<Decision, 'doubt'>, Observations, Exits {
  readonly name: string;
  /** Absent if the file could not be read. */
  readonly kind?: KindName;
  /** The metrics were computed from the experiment's inputs, not measured. */
  readonly model?: true;
  readonly world: WorldName;
  /** The run was repeated with every duration multiplied by this, to fit a busy machine. Its measured times are null. */
  readonly stretch?: number;
  /** How the history ends. `cut-off`: the harness was killed, or is still running. `not-run`: the run was skipped. */
  readonly ending: Ending['reason'] | 'cut-off' | 'not-run';
  /** The run did not finish, so its metrics cover only a part. */
  readonly partial: boolean;
  readonly metrics: KnownMetrics;
  readonly findings: readonly KnownFinding[];
  readonly missed: readonly (FailedExpectation & { readonly found?: FindingCode })[];
  /** The errors that neither the experiment nor its baseline accepts. Absent if there are none. */
  readonly unaccepted?: readonly FindingCode[];
  /** With `error-finding`: the experiment's `expect` as one line of YAML, with those errors accepted. */
  readonly acceptWith?: string;
  /** Of a drill: the errors that were accepted for it, and that it no longer shows. */
  readonly gone?: readonly (FindingCode | `${FindingCode}: ${string}`)[];
  /** Absent where baselines were not consulted. */
  readonly baseline?: Comparison;
  /** In a disturbed run that missed a limit in time: the waiting, and the margin that it was weighed against. */
  readonly weighing?: Weighing['margin'] & Pick<Weighing, 'stands'>;
}

/** One entry of `runs` in the JSON output, and the content of a run's result.json. */
export interface RunResult extends Judgement {
  /** In a sweep or a tuning: the varied settings, by key. */
  readonly values?: Readonly<Record<string, string>>;
  /** The experiment's file, if it has one. */
  readonly file?: string;
  /** What `supervisor.from` gave. */
  readonly imported?: Imported;
  readonly suite?: Suite;
  /** On the one run that a hunt keeps: what the hunt tried and found. The verdict is the hunt's. */
  readonly hunt?: HuntSummary;
  /** In a report, of a trial of `tune`. */
  readonly metGoal?: boolean;
  /** On the last run of a `tune`: its answer. */
  readonly tuning?: StatedDecision & {
    readonly key: string;
    readonly value: string | null;
    readonly certainty?: string;
  };
  /** On the last run of an experiment under `accept`: whether its baseline was written. */
  readonly acceptance?: StatedDecision;
  /** In ISO 8601. */
  readonly startedAt: string;
  /** On the run's own clock, so virtual in the simulated world. */
  readonly durationMs: number;
  /** A later attempt replaces this one. */
  readonly superseded?: true;
  /** The run's folder. */
  readonly dir: string;
  /** Whether the run took more than one attempt. */
  readonly retried: boolean;
  /** The folders of the attempts before this one. */
  readonly earlierAttempts: readonly string[];
}

/** The run that a hunt keeps shows the hunt's verdict in place of its own. */
export const withVerdict = (result: RunResult, { verdict, reason, reasonCode }: StatedDecision): RunResult => ({
  ...result,
  verdict,
  reason,
  reasonCode,
  doubt: undefined,
  weighing: undefined,
  acceptWith: undefined,
});
