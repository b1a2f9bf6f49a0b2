import type { JobsDrill } from '../build-drill.js';
import { timingsOf } from '../jobs-timings.js';
import { itemFacts } from './shared/facts.js';

export const control: JobsDrill = {
  name: 'control',
  group: 'start',
  description: 'No fault: one worker does all the items.',
  spec: () => ({}),
  learn: ({ run }) => timingsOf(run.history),
  rulesOut: (_later, { run }) =>
    run.result.verdict === 'pass' ? undefined : 'the control run did not pass, so nothing could be blamed on a fault',
  facts: itemFacts,
};
