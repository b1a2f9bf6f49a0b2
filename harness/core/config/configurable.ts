import type * as z from 'zod';

/** A feature that has keys in an experiment. */
export interface Configurable<Settings, Plan> {
  /** The schema's output has every default filled in, and is valid input again. */
  readonly schema: z.ZodType<Settings>;
  /** Turns the file's keys and units into the values that a run uses. */
  plan(settings: Settings): Plan;
}
