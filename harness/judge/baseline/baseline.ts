import * as z from 'zod';

export const BASELINE_VERSION = 2;

const range = z.tuple([z.number(), z.number()]);
const section = z.object({
  settings: z.record(z.string(), z.string()),
  exact: z.record(z.string(), z.union([z.number(), z.boolean(), z.null()])),
  /** The names of the accepted errors. A section from version 1 has no list: it accepts those that explain its metrics. */
  findings: z.array(z.string()).optional(),
});

/** One experiment's accepted metrics and errors. Each world is accepted separately, so each records its own settings. */
export const baselineSchema = z.object({
  version: z.literal([1, BASELINE_VERSION]),
  real: section
    .extend({
      runners: z.record(z.string(), z.record(z.string(), range)),
      /** The counts that have ranges though `varies` does not list them, since a slow restart decided them. */
      varies: z.array(z.string()).optional(),
      /** The runners whose ranges come from a busy machine. The next calm `accept` replaces those. */
      busyRunners: z.array(z.string()).optional(),
    })
    .optional(),
  simulated: section.optional(),
});

export type Baseline = z.output<typeof baselineSchema>;
export type Range = z.output<typeof range>;

/** The machine that varying metrics are kept for. */
export interface Runner {
  readonly label: string;
  /** The label came from --runner, so a missing range is worth a notice. */
  readonly named: boolean;
}

/** How an experiment is given to `accept`, where its name would not find it. */
export type ExperimentSource = { readonly file: string } | 'object';
