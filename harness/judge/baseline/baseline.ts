import * as z from 'zod';

export const BASELINE_VERSION = 1;

const settings = z.record(z.string(), z.string());
const exact = z.record(z.string(), z.union([z.number(), z.boolean(), z.null()]));
const range = z.tuple([z.number(), z.number()]);

/** One experiment's accepted metrics. Each world is accepted separately, so each records its own settings. */
export const baselineSchema = z.object({
  version: z.literal(BASELINE_VERSION),
  real: z.object({ settings, exact, runners: z.record(z.string(), z.record(z.string(), range)) }).optional(),
  simulated: z.object({ settings, exact }).optional(),
});

export type Baseline = z.output<typeof baselineSchema>;
export type Range = z.output<typeof range>;

/** The machine that varying metrics are kept for. */
export interface Runner {
  readonly label: string;
  /** The label came from --runner, so a missing range is worth a notice. */
  readonly named: boolean;
}
