import type { ServerDrill } from '../server-drill.js';
import { AWAIT_GRACE } from './shared/follow-ups.js';
import { HELD_OPEN, streamSpec } from './shared/parts.js';

export const stream: ServerDrill = {
  name: 'stream',
  group: 'stop',
  description: 'The stop signal, with an event stream open.',
  option: { given: ({ stream }) => stream, usage: '--stream PATH', tries: 'an open event stream' },
  skipAfter: HELD_OPEN,
  spec: (timings, target) => streamSpec(timings, target, 'http', target.stream),
  followUps: [AWAIT_GRACE],
  advice: 'Check that --stream names a response that stays open',
};
