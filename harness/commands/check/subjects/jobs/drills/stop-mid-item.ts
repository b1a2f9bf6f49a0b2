import type { JobsDrill } from '../build-drill.js';
import { drainFacts } from './shared/facts.js';
import { AIM_SOONER, midItem, SLOWER_ITEMS } from './shared/parts.js';

export const stopMidItem: JobsDrill = {
  name: 'stop-mid-item',
  group: 'stop',
  description: 'The stop signal in the middle of an item, and then a new worker.',
  isOrdinaryStop: true,
  spec: (timings) => ({ faults: [midItem(timings, { do: 'replace' })] }),
  followUps: [AIM_SOONER],
  advice: SLOWER_ITEMS,
  facts: drainFacts,
};
