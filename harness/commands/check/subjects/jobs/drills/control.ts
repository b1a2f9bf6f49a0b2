import { formatDuration } from '../../../../../core/primitives/format.js';
import type { JobsDrill } from '../build-drill.js';
import { timingsOf } from '../jobs-timings.js';
import { itemFacts } from './shared/facts.js';

export const control: JobsDrill = {
  name: 'control',
  group: 'start',
  description: 'No fault: one worker does all the items.',
  spec: (_timings, { base }) => ({
    // Its exchanges with the services show how it fetches an item.
    worker: base.settings.services ? { steps: ['services'] } : undefined,
    // A failed item is only a warning, but a worker that fails them all cannot be drilled.
    expect: { completed: { min: 1 } },
  }),
  learn: ({ run }) => timingsOf(run.history),
  rulesOut: (_later, { run }) =>
    run.result.verdict === 'pass' ? undefined : 'the control run did not pass, so nothing could be blamed on a fault',
  facts: (run) => [
    ...itemFacts(run),
    ...(run.result.metrics.completed ? [`${formatDuration(timingsOf(run.history).itemMs)} for the first`] : []),
  ],
};
