import { flag } from '../../../core/config/scalars.js';
import type { FaultType } from '../fault-type.js';

const keys = { strict: flag.optional().describe('Drop the names that were not synced, as well as the data.') };

export const powerLoss: FaultType<typeof keys, { readonly strict: boolean }> = {
  keys,
  plan: ({ strict = false }) => ({ strict }),
  fitsDiskStep: true,
  inject: (_, __, ___, done) => done('changes to files are not recorded'),
};
