import { found } from '../../../run-outcome.js';
import type { JobsDrill } from '../build-drill.js';
import { itemFacts } from './shared/facts.js';
import { AIM_SOONER, midItem, SLOWER_ITEMS } from './shared/parts.js';

export const crashMidItem: JobsDrill = {
  name: 'crash-mid-item',
  group: 'crash',
  description: 'SIGKILL for the whole tree in the middle of an item, and then a new worker.',
  spec: (timings) => ({ faults: [midItem(timings, { do: 'kill', target: 'tree', atOnce: true })] }),
  followUps: [AIM_SOONER],
  learn: ({ timings, run }) => ({ ...timings, redeliveryMs: Number(run.result.metrics.recoveryMs) || undefined }),
  rulesOut: (later, { run }) =>
    later.name === 'freeze-mid-item' && found(run, 'item-stuck') && !run.result.metrics.redone
      ? 'no item was delivered again after the kill, so none would be taken from a frozen worker'
      : undefined,
  advice: SLOWER_ITEMS,
  facts: itemFacts,
};
