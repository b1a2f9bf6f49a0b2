import type * as z from 'zod';
import type { YamlSource } from '../core/config/yaml-source.js';
import type { History } from '../core/history/history.js';
import type { WorldNeeds } from '../core/world/spec.js';
import type { World } from '../core/world/world.js';
import type { Assessment } from '../judge/assessment.js';
import type { MetricsAndRules } from '../judge/judged-experiment.js';
import type { WorkItems, WorkUnit } from './work-items.js';

/** Everything about one value of `kind`. */
export interface Kind<Settings, Plan> extends MetricsAndRules {
  readonly unit: WorkUnit;
  /** The keys that a file with no `include` must have. */
  readonly required: readonly string[];
  /** The schema's output has every default filled in, and is valid input again. `expect` may name findings of any kind. */
  schema(findingCodes: readonly string[]): z.ZodType<Settings>;
  plan(settings: Settings): Plan;
  /** What may be a mistake in settings that are valid. `validate` and every result give these. */
  notices?(settings: Settings): string[];
  /** Absent for a model, which runs no program, and so always runs in the simulated world. */
  needs?(plan: Plan, settings: Settings): WorldNeeds;
  /** The run is over when the journal records `ended`. */
  start(world: World, plan: Plan, source: Pick<YamlSource, 'placeOf'>): void;
  assess(plan: Plan, history: History): Assessment;
  /** The generations whose exits a result shows, where it is normal for the worker to exit. By default, all. */
  exitsOfNote?(history: History): readonly number[];
  workItems(plan: Plan, history: History): WorkItems;
}
