import type * as z from 'zod';
import type { YamlSource } from '../core/config/yaml-source.js';
import type { Translatable } from '../core/primitives/label.js';
import type { Expectations } from './expect-schema.js';
import type { Metric } from './metric.js';
import type { Explanation } from './rule.js';

/** What a kind of experiment measures and diagnoses. */
export interface MetricsAndRules {
  /** In the order of the output. */
  readonly metrics: Readonly<Record<string, Metric>>;
  /** By the finding's code. */
  readonly rules: Readonly<Record<string, Explanation>>;
}

/** An experiment of any kind, as far as the judge knows it. */
export interface JudgedExperiment extends Pick<YamlSource, 'placeOf'> {
  readonly kind: string;
  readonly name: string;
  readonly definition: MetricsAndRules;
  /** The experiment in the file's own keys, with defaults filled in, for storing and comparing. */
  readonly settings: {
    readonly description?: Translatable;
    readonly expect?: Expectations;
    readonly sim?: { readonly expect?: Expectations };
    readonly varies?: readonly string[] | null;
  };
  readonly schema: z.ZodType;
  /** Those in the settings, and those of the environment in which the experiment was read. */
  readonly secrets: readonly string[];
}
