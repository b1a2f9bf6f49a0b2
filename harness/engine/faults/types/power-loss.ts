import { flag } from '../../../core/config/scalars.js';
import type { FaultType } from '../fault-type.js';
import { killAndRewind } from '../shared/crash.js';

const keys = { strict: flag.optional().describe('Drop the names that were not synced, as well as the data.') };

export const powerLoss: FaultType<typeof keys, { readonly strict: boolean }> = {
  keys,
  plan: ({ strict = false }) => ({ strict }),
  signalReason: 'power-loss',
  endsWorker: () => true,
  fitsDiskStep: true,
  dropsUnsynced: true,
  endsHold: true,
  inject: ({ strict }, replica, context, done, { held }) =>
    killAndRewind({ crash: strict ? 'power-loss-strict' : 'power-loss' }, replica, context, held, done),
};
