import type { JobsDrill } from '../build-drill.js';
import { itemFacts } from './shared/facts.js';
import { midItem } from './shared/parts.js';

export const stopMidItem: JobsDrill = {
  name: 'stop-mid-item',
  group: 'stop',
  description: 'The stop signal in the middle of an item, and then a new worker.',
  isOrdinaryStop: true,
  spec: (timings) => ({ faults: [midItem(timings, { do: 'replace' })] }),
  facts: itemFacts,
};
