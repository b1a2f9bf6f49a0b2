import type { ProcessPlan } from '../experiment/experiment.js';
import type { History } from '../history/history.js';
import type { Metrics } from '../kinds/http/metrics.js';
import type { Losses } from '../kinds/shared/process/losses.js';
import type { FindingCode } from './diagnose.js';

export type Severity = 'error' | 'warning' | 'note';

export interface Finding {
  readonly code: FindingCode;
  readonly severity: Severity;
  /** What was seen. */
  readonly message: string;
  readonly cause: string;
  readonly fix: string;
}

export interface Evidence {
  readonly plan: ProcessPlan;
  readonly history: History;
  readonly losses: Losses;
  readonly metrics: Metrics;
}

/** One diagnosis. The same text serves a run's output, `exitdrill explain` and docs/findings.md. */
export interface Rule<Seen = Evidence> {
  readonly severity: Severity;
  /** What happens, in a line. */
  readonly title: string;
  /** The likely cause. */
  readonly cause: string;
  readonly fix: string;
  /** What evidence it rests on, and what else is worth knowing. */
  readonly detail: string;
  readonly fixIn?: Partial<Record<'Node' | 'Python' | 'Go' | 'Shell wrappers' | 'nginx', string>>;
  /** It rests on what happened rather than on when, so it stands on a busy machine too. */
  readonly timingIndependent?: true;
  /** Findings that are mere symptoms where this one is found. */
  readonly explains?: readonly FindingCode[];
  /** What was seen, if this run shows the fault. */
  readonly detect: (evidence: Seen) => string | undefined;
  /** Replaces the cause or the fix where the experiment already has the setting that the usual text advises. */
  readonly adviceFor?: (evidence: Seen) => Partial<Pick<Finding, 'cause' | 'fix'>> | undefined;
}

/** A rule's text, apart from what it looks for. */
export type Explanation = Omit<Rule, 'detect' | 'adviceFor'>;
