import fc from 'fast-check';
import t from 'tap';
import { seededRandom } from '#harness/core/primitives/random';
import { codes } from '../support/cli.js';
import { experimentOf, simulate } from '../support/experiment.js';

const QUEUE = { kind: 'queue', sites: { a: { messages: 10, latency: '5ms' } }, consumer: { perMessage: '10ms' } };
const model = (change) => simulate({ ...QUEUE, ...change });

t.test('a crash in mid-batch repeats what was done, and costs the rest an attempt', async (t) => {
  const once = await model({ queue: { batch: 4 }, consumer: { perMessage: '10ms', crashAfter: 6, crashes: 1 } });
  t.match(once.metrics, {
    delivered: 10,
    restarts: 1,
    duplicates: 2,
    redelivered: 4,
    staleKeys: 0,
    consumerCalls: 3,
    retryCalls: 1,
  });
  t.same(codes(once), ['batch-redelivered']);
  const always = await model({ queue: { batch: 10, attempts: 3 }, consumer: { crashAfter: 4 } });
  t.match(always.metrics, { deadLettered: 10, restarts: 3, duplicates: 8, missing: 6 });
  const limited = await model({ consumer: { crashAfter: 4 }, supervisor: { restart: { limit: 1, delay: '1s' } } });
  t.match(limited.metrics, { expired: 10, gaveUp: true, restartDelayMs: 1000 });
});

t.test('a message expires when it is strictly older than the retention, backlog or no outage', async (t) => {
  const expiredAfter = async (outage) =>
    (await model({ queue: { retention: '1h', sweep: '1s' }, consumer: { outages: [{ for: outage }] } })).metrics
      .expired;
  t.same([await expiredAfter('1h'), await expiredAfter('3602s')], [0, 10]);
  const slow = await model({ queue: { retention: '30s', sweep: '1s', batch: 1 }, consumer: { perMessage: '10s' } });
  t.match(slow.metrics, { delivered: 4, expired: 6 });
});

t.test('under any settings, each message ends once, and order and the workarounds keep their promises', async (t) => {
  const settings = fc.record({
    sites: fc.record({
      a: fc.record({ messages: fc.integer({ min: 1, max: 40 }) }),
      b: fc.constant({ messages: 7, latency: '9ms' }),
    }),
    messages: fc.record({
      keys: fc.integer({ min: 1, max: 9 }),
      seed: fc.nat(999),
      nights: fc.integer({ min: 1, max: 3 }),
      failureRate: fc.constantFrom(0, 0.3, 1),
    }),
    queue: fc.record({
      batch: fc.integer({ min: 1, max: 12 }),
      attempts: fc.integer({ min: 1, max: 14 }),
      retention: fc.constantFrom('1ms', '1d', '9d'),
      order: fc.constantFrom('key', 'none'),
    }),
    consumer: fc.record(
      {
        perMessage: fc.constantFrom('0', '1s'),
        crashAfter: fc.integer({ min: 1, max: 30 }),
        outages: fc.constant([{ at: '5s', for: '2d' }]),
      },
      { requiredKeys: [] },
    ),
    supervisor: fc.record({ restart: fc.record({ limit: fc.nat(3) }, { requiredKeys: [] }) }),
    workarounds: fc.record(
      { putBack: fc.nat(2), durableCopy: fc.boolean(), sequenceCheck: fc.boolean(), reorderBuffer: fc.constant('1s') },
      { requiredKeys: [] },
    ),
  });
  const holds = async (change) => {
    const { verdict, metrics, events, eventsOf } = await model(change);
    const ended = events.flatMap(({ type, ids, worked = ids, crashed }) =>
      type === 'expired' || type === 'dead-lettered' ? ids : type === 'batch-ended' && !crashed ? worked : [],
    );
    const sent = eventsOf('messages-sent').flatMap(({ keys }) => keys).length;
    const { sequenceCheck, reorderBuffer } = change.workarounds;
    const inOrder = sequenceCheck || reorderBuffer || (change.queue.order === 'key' && metrics.delivered === sent);
    return (
      verdict === 'pass' &&
      [ended.length, new Set(ended).size, metrics.delivered + metrics.deadLettered + metrics.expired].every(
        (count) => count === sent,
      ) &&
      (!inOrder || metrics.missing > 0 || metrics.staleKeys === 0)
    );
  };
  const { failed, counterexample } = await fc.check(fc.asyncProperty(settings, holds), { seed: 7, numRuns: 200 });
  t.same([failed, counterexample], [false, null]);
});

t.test('ten attempts leave a dead letter for about 0.7% of seeds', async (t) => {
  const [messages, attempts] = [2400, 10].map((length) => Array.from({ length }));
  const isUnlucky = (seed) => {
    const draw = seededRandom(seed);
    for (let message = 0; message < 2400; message++) draw();
    return messages.some(() => attempts.every(() => draw() < 0.28));
  };
  const unlucky = Array.from({ length: 4000 }, (_, seed) => seed).filter(isUnlucky);
  t.ok(unlucky.length >= 16 && unlucky.length <= 44, `${unlucky.length} of 4,000`);
  const deadLetters = async (seed) =>
    (await model({ sites: { a: { messages: 2400 } }, messages: { seed, failureRate: 0.28 }, queue: { attempts: 10 } }))
      .metrics.deadLettered;
  t.same([await deadLetters(unlucky[0]), await deadLetters(unlucky[0] + 1)], [1, 0]);
});

t.test('impossible input names its key and the fix', async (t) => {
  for (const [change, message] of [
    [{ queue: { batch: 0 } }, 'queue.batch: "0" does not fit. Write a whole number from 1'],
    [{ messages: { failureRate: 1.5 } }, 'messages.failureRate: "1.5" does not fit. Write a number from 0 to 1'],
    [
      { sites: { a: { messages: 1, latency: { edge: '1ms' } } }, queue: { at: 'egde' } },
      'queue.at: the site a has no latency to "egde". Did you mean "edge"?',
    ],
    [{ sites: { a: {} } }, 'sites.a: does not say how many messages'],
    [{ sites: { a: { messages: 2_000_000 } }, messages: { nights: 2 } }, 'sites: send 4000000 messages'],
  ]) {
    t.throws(() => experimentOf({ ...QUEUE, ...change }), { message }, message);
  }
});
