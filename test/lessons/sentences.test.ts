import t from 'tap';
import { requestsWere } from '#harness/core/primitives/format';
import { QUEUE_RULES } from '#harness/kinds/queue/findings/index';

const plan = { queue: { attempts: 1, retentionMs: 1000 } };
const history = { all: () => [{ crashed: true }] };

for (const [code, metrics, sentence] of [
  [
    'dead-letters',
    { deadLettered: 1, messages: 2400, putBackWrites: 1 },
    '1 of 2,400 messages (under 0.1%) was given up after 1 attempt. Putting it back took 1 write.',
  ],
  ['stale-keys', { staleKeys: 1, keys: 2 }, '1 of 2 keys (50.0%) did not end on its newest message.'],
  ['messages-expired', { expired: 1, messages: 2 }, '1 of 2 messages (50.0%) was still waiting after 1 s.'],
  [
    'messages-expired',
    { expired: 2, restored: 1, missing: 1 },
    '2 messages were still waiting after 1 s. 1 was restored from the copy and sent again. In the end, 1 message was never applied.',
  ],
  ['batch-redelivered', { duplicates: 0 }, '1 crash left a batch unacknowledged, but no work was applied again.'],
])
  t.test(sentence, async (t) => t.equal(QUEUE_RULES[code].detect({ plan, history, metrics }), sentence));

t.test('none, one and many requests', async (t) =>
  t.same([0, 1, 2].map(requestsWere), ['No request was', '1 request was', '2 requests were']),
);
