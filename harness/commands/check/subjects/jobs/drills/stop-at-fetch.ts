import type { JobsDrill } from '../build-drill.js';
import { fetchIn } from '../fetch.js';
import { drainFacts } from './shared/facts.js';
import { BROKEN_STOP } from './shared/parts.js';

export const stopAtFetch: JobsDrill = {
  name: 'stop-at-fetch',
  group: 'stop',
  description: 'The stop signal when the queue has handed out an item, and the worker does not know that yet.',
  skipAfter: BROKEN_STOP,
  skipFor: (control) =>
    fetchIn(control)
      ? undefined
      : 'the worker was not seen to fetch from a service. List its broker under services, and give the worker that address, such as {redis.url}',
  spec: ({ fetch }) => ({
    faults: [
      {
        do: 'replace',
        when: fetch ? { step: { after: fetch.label, minReply: fetch.minReply, linger: '100ms' } } : { started: 1 },
      },
    ],
  }),
  advice: 'To aim at another step, save the drill with --save',
  facts: drainFacts,
};
