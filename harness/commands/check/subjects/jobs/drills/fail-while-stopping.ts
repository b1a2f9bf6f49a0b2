import type { JobsDrill } from '../build-drill.js';
import { drainFacts } from './shared/facts.js';
import { BROKEN_STOP, midItem } from './shared/parts.js';

export const failWhileStopping: JobsDrill = {
  name: 'fail-while-stopping',
  group: 'stop',
  description: 'The stop signal as an item begins. An item then fails during the drain.',
  skipAfter: [...BROKEN_STOP, 'item-interrupted'],
  skipFor: (_control, { failItem }) =>
    failItem === undefined
      ? 'nothing makes an item fail. Add --fail-item \'touch {dir}/fail\', and have the handler, after its work, log "failed ID" and throw if it can remove the file fail from EXITDRILL_DIR'
      : undefined,
  spec: (timings, { failItem }) => ({
    faults: [
      midItem({ ...timings, atOnce: true }, { do: 'replace' }),
      ...(failItem === undefined ? [] : [{ do: 'run', command: failItem, failsItem: true, when: { signalled: 1 } }]),
    ],
  }),
  advice:
    'Have the handler log "failed ID" before it throws, and let an item take longer than the command of --fail-item',
  facts: drainFacts,
};
