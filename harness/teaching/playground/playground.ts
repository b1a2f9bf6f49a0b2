import type { WorldName } from '../../core/history/events.js';
import type { Problem } from '../../core/primitives/bad-input.js';
import type { Label, Language, Translatable } from '../../core/primitives/label.js';
import type { Metric, MetricValue } from '../../judge/metric.js';
import type { Finding } from '../../judge/rule.js';
import type { OutcomeCount } from '../../output/timeline/outcomes.js';
import type { Timeline } from '../../output/timeline/timeline.js';

/** What a playground's page holds, and what its simulator is asked and answers. */

export interface Playground {
  readonly language: Language;
  /** Whether the page opens with its results hidden until a prediction is made. */
  readonly predict: boolean;
  readonly experiments: readonly PlayedExperiment[];
}

export interface PlayedExperiment {
  readonly name: string;
  readonly description?: Translatable;
  /** With includes and platform applied, and no `expect`. */
  readonly settings: object;
  readonly controls: readonly Control[];
  /** Settings that shape the result and have no control. */
  readonly fixed: readonly { readonly key: string; readonly values: readonly (string | number | boolean)[] }[];
  /** Shown beside the outcomes. */
  readonly metrics: readonly string[];
  readonly predicted: { readonly metric: string; readonly label: Label };
  /** The least length of the time axis, so that the axis stays still while a slider moves. */
  readonly axisMs: number;
}

export interface Control {
  readonly key: string;
  readonly form: 'slider' | 'choice';
  /** A null value removes the key. */
  readonly values: readonly ControlValue[];
  /** The index of the value that the page opens with. */
  readonly initial: number;
}

export interface ControlValue {
  readonly text: string;
  readonly value: unknown;
}

export interface PlayRequest {
  readonly name: string;
  readonly settings: object;
  readonly values: Readonly<Record<string, unknown>>;
}

export interface PlayedFinding extends Finding {
  readonly title: string;
  /** The fix is the rule's own, and was not fitted to this run, so its translation holds. */
  readonly hasUsualFix: boolean;
}

export type Played =
  | {
      readonly state: 'played';
      readonly source: WorldName | 'model';
      /** Why the run does not show what the experiment asks. */
      readonly reason?: string;
      readonly outcomes: readonly OutcomeCount[];
      readonly metrics: Readonly<Record<string, Pick<Metric, 'label' | 'digits'> & { readonly value: MetricValue }>>;
      readonly findings: readonly PlayedFinding[];
      readonly timeline: Timeline;
    }
  | { readonly state: 'invalid'; readonly problems: readonly Omit<Problem, 'place'>[] }
  /** Over a limit of the simulator's, or not done within the page's time. */
  | { readonly state: 'too-long' }
  | { readonly state: 'out-of-time' };
