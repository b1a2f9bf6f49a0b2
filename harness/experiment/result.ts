import type { Imported } from '../files/importers/shared/import-log.js';
import type { Cause, Ending, WorldName } from '../history/events.js';
import type { Comparison } from '../judge/baseline/compare.js';
import type { Disturbance } from '../judge/disturbance.js';
import type { FailedExpectation } from '../judge/expectations.js';
import type { ReasonCode } from '../judge/reason-codes.js';
import type { Finding } from '../judge/rule.js';
import type { Metrics } from '../kinds/http/metrics.js';
import type { LossGroup } from '../kinds/shared/process/losses.js';
import type { KindName } from './names.js';
import type { Suite } from './suite.js';

export type Verdict = 'pass' | 'fail' | 'inconclusive' | 'skipped' | 'error';

/** A row of a table in a result. Its first field names it. */
export type Row = Readonly<Record<string, string | number | null | readonly string[]>>;
export type SiteRow = Row & { readonly site: string };

/** What a history says, apart from where it is stored. */
export interface Judgement {
  readonly name: string;
  /** Absent if the file could not be read. */
  readonly kind?: KindName;
  /** Its figures follow from the stated inputs. Nothing was measured. */
  readonly model?: true;
  readonly world: WorldName;
  readonly verdict: Verdict;
  /** Given with every verdict but `pass`. */
  readonly reason?: string;
  /** The same for programs to branch on. */
  readonly reasonCode?: ReasonCode;
  /** Why another attempt could change the verdict. */
  readonly doubt?: 'disturbed' | 'unconfirmed';
  /** How the history ends. `cut-off`: the harness was killed, or is still running. `not-run`: it was skipped. */
  readonly ending: Ending['reason'] | 'cut-off' | 'not-run';
  /** The run did not get to its end, so its figures are only those so far. */
  readonly partial: boolean;
  readonly summary: string;
  readonly metrics: Metrics;
  /** The dropped requests, by cause. */
  readonly causes: Partial<Record<Cause, number>>;
  readonly losses: readonly LossGroup[];
  /** Of a model: a row for each site. Its numbers are metrics too. */
  readonly sites?: readonly SiteRow[];
  /** Behind a balancer: a row for each. */
  readonly replicas?: readonly Row[];
  readonly findings: readonly Finding[];
  readonly missed: readonly FailedExpectation[];
  /** What the run did not test, or did without being asked. Absent if there is nothing to say. */
  readonly notices?: readonly string[];
  /** Absent where baselines were not consulted. */
  readonly baseline?: Comparison;
  readonly disturbance: Disturbance;
  /** The worker's last lines of output, given when it never got to serve. */
  readonly lastLogLines?: readonly string[];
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
  /** In ISO 8601. */
  readonly startedAt: string;
  /** On the run's own clock, so virtual in the simulated world. */
  readonly durationMs: number;
  /** A later attempt stands in its place. */
  readonly superseded?: true;
  /** The run's folder. */
  readonly dir: string;
  /** Whether it took more than one attempt. */
  readonly retried: boolean;
  /** The folders of the attempts before this one. */
  readonly earlierAttempts: readonly string[];
}

const PRECEDENCE: readonly Verdict[] = ['error', 'fail', 'inconclusive', 'pass', 'skipped'];

/** Over several runs. If nothing ran, nothing was shown. */
export function worstVerdict(verdicts: readonly Verdict[]): Verdict {
  const worst = PRECEDENCE.find((verdict) => verdicts.includes(verdict));
  return worst === undefined || worst === 'skipped' ? 'inconclusive' : worst;
}

export function worstFirst(a: Pick<Judgement, 'verdict'>, b: Pick<Judgement, 'verdict'>): number {
  return PRECEDENCE.indexOf(a.verdict) - PRECEDENCE.indexOf(b.verdict);
}
