import type { Cause, Ending, WorldName } from '../history/events.js';
import type { Comparison } from './baseline/compare.js';
import type { Disturbance } from './disturbance.js';
import type { Miss } from './expectations.js';
import type { Finding } from './findings/rule.js';
import type { LossGroup } from './losses.js';
import type { Metrics } from './metrics.js';

export type Verdict = 'pass' | 'fail' | 'inconclusive' | 'skipped' | 'error';

/** What a history says, apart from where it is stored. */
export interface Judgement {
  readonly name: string;
  readonly world: WorldName;
  readonly verdict: Verdict;
  /** Given with every verdict but `pass`. */
  readonly reason?: string;
  /** Why another attempt could change the verdict. */
  readonly doubt?: 'disturbed' | 'unconfirmed';
  /** How the history ends. `cut-off`: the harness was killed, or is still running. */
  readonly ending: Ending['reason'] | 'cut-off';
  /** The run did not get to its end, so its figures are only those so far. */
  readonly partial: boolean;
  readonly summary: string;
  readonly metrics: Metrics;
  /** The dropped requests, by cause. */
  readonly causes: Partial<Record<Cause, number>>;
  readonly losses: readonly LossGroup[];
  readonly findings: readonly Finding[];
  readonly missed: readonly Miss[];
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
