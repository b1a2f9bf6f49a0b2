import type { Runtime } from '../core/history/events.js';
import type { Request } from '../core/history/request-table.js';
import type { LazyList } from '../core/primitives/lazy-list.js';
import type { Signal } from '../core/primitives/signals.js';
import type { Margin } from './waiting.js';

export type Severity = 'error' | 'warning' | 'note';

export type Platform = Runtime | 'Shell wrappers';

/** The others drain by themselves, on the right signal. */
export type PlatformWithRecipe = Exclude<Platform, 'nginx' | 'gunicorn' | 'uvicorn'>;

export interface PlatformFix {
  readonly runtime: Platform;
  /** A few lines, which make sense without the code. */
  readonly text: string;
  /** To paste as it is, so no report may wrap or indent it. */
  readonly code?: string;
  /** Where the code goes. */
  readonly usage?: string;
  /** The command that prints the code. */
  readonly shownBy?: string;
}

/** A complete shutdown for one platform and stop signal. It has no code if the platform cannot drain on that signal. */
export type Recipe = (signal: Signal) => Pick<PlatformFix, 'text' | 'code' | 'usage'>;

export interface Finding<Code extends string = string> {
  readonly code: Code;
  readonly severity: Severity;
  /** What was seen. */
  readonly message: string;
  /** The names of the things that are each at fault, such as invariants. A baseline accepts the error for each by itself. */
  readonly about?: readonly string[];
  readonly cause: string;
  readonly fix: string;
  /** The fix for the runtime that was detected, with the run's stop signal. */
  readonly fixFor?: PlatformFix;
  /** Coarser findings that the run shows too, and that this one makes exact. */
  readonly inPlaceOf?: readonly string[];
  /** Findings that the run shows too, and that are only symptoms of this one. */
  readonly symptoms?: readonly string[];
  /** What keeps this error from failing the run: a key such as `expect.dropped`, or `baseline`. */
  readonly acceptedBy?: string;
}

/** One diagnosis. A run and `exitdrill explain` print its text, and docs/reference/findings.md has its title. */
export interface Rule<Seen> {
  readonly severity: Severity;
  /** What happens, in a line. */
  readonly title: string;
  /** The likely cause. */
  readonly cause: string;
  readonly fix: string;
  /** The evidence that the rule needs, and anything else worth knowing. */
  readonly detail: string;
  /** `{signal}` stands for the stop signal. */
  readonly fixIn?: Partial<Record<Platform, string>>;
  /** The platforms whose recipe fixes this fault. */
  readonly recipeIn?: readonly PlatformWithRecipe[];
  /** The finding does not depend on timing, so it holds on a busy machine too. */
  readonly timingIndependent?: true;
  /** For a finding that rests on a time limit. It holds on a busy machine if the waiting was small beside this. */
  readonly margin?: (evidence: Seen) => Margin | undefined;
  /** What must happen for the rule to apply: a stop by the supervisor, or the stop signal from any sender. */
  readonly needs?: 'stop' | 'stop-signal';
  /**
   * Findings that are not shown beside this one: its `symptoms`, and the coarser ones that it is shown `inPlaceOf`.
   * Gates still see them.
   */
  readonly hides?: Readonly<Record<string, 'symptom' | 'coarser'>>;
  /** The metrics that count the harm. Allowing one that is not zero accepts the finding. */
  readonly countedIn?: readonly string[];
  /** The requests that the fault lost. Allowing their outcomes accepts the finding. */
  readonly losses?: (evidence: Seen) => LazyList<{ readonly request: Request }>;
  /** What was seen, if this run shows the fault. */
  readonly detect: (evidence: Seen) => string | undefined;
  /** The finding's `about`. */
  readonly about?: (evidence: Seen) => readonly string[];
  /** Fits the text to the run. With a lower severity, the finding does not count against `absent`. */
  readonly adviceFor?: (evidence: Seen) => Partial<Pick<Finding, 'severity' | 'cause' | 'fix'>> | undefined;
}

/** A rule without its detection logic. */
export type Explanation = Omit<Rule<unknown>, 'detect' | 'about' | 'adviceFor' | 'margin' | 'losses'>;
