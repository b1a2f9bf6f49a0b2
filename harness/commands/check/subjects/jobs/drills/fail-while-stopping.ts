import type { JobsDrill } from '../build-drill.js';
import { drainFacts } from './shared/facts.js';
import { AIM_SOONER, BROKEN_STOP, midItem } from './shared/parts.js';

export const failWhileStopping: JobsDrill = {
  name: 'fail-while-stopping',
  group: 'stop',
  description: 'The stop signal in the middle of an item, which then fails during the drain.',
  skipAfter: [...BROKEN_STOP, 'item-interrupted'],
  skipFor: (_control, { failItem }) =>
    failItem === undefined
      ? 'nothing makes an item fail. Add --fail-item \'touch {dir}/fail\', and have the handler, after its work, log "failed ID" and throw if it can remove the file fail from EXITDRILL_DIR'
      : undefined,
  suggests: ({ failItem }) =>
    failItem === undefined
      ? {
          option: "--fail-item 'touch {dir}/fail'",
          tries: 'an item that fails during the drain, if the handler heeds that file',
        }
      : undefined,
  spec: (timings, { failItem }) => ({
    faults: [
      midItem(timings, { do: 'replace' }),
      ...(failItem === undefined ? [] : [{ do: 'run', command: failItem, failsItem: true, when: { signalled: 1 } }]),
    ],
  }),
  followUps: [AIM_SOONER],
  advice:
    'Have the handler log "failed ID" before it throws, and let an item take longer than the command of --fail-item',
  facts: drainFacts,
};
