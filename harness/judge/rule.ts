export type Severity = 'error' | 'warning' | 'note';

export interface Finding<Code extends string = string> {
  readonly code: Code;
  readonly severity: Severity;
  /** What was seen. */
  readonly message: string;
  readonly cause: string;
  readonly fix: string;
}

/** One diagnosis. The same text serves a run's output, `exitdrill explain` and docs/findings.md. */
export interface Rule<Seen> {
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
  /** It can be found only after a stop by the supervisor, or after the stop signal from any sender. */
  readonly needs?: 'stop' | 'stop-signal';
  /** Findings that are mere symptoms where this one is found. */
  readonly explains?: readonly string[];
  /** What was seen, if this run shows the fault. */
  readonly detect: (evidence: Seen) => string | undefined;
  /** Replaces the cause or the fix where the experiment already has the setting that the usual text advises. */
  readonly adviceFor?: (evidence: Seen) => Partial<Pick<Finding, 'cause' | 'fix'>> | undefined;
}

/** A rule's text, apart from what it looks for. */
export type Explanation = Omit<Rule<unknown>, 'detect' | 'adviceFor'>;
