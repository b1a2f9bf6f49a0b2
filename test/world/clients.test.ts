import t from 'tap';
import { experimentOf, simulate } from '../support/experiment.js';

const run = (fixture, load, more = {}) => simulate({ worker: { fixture }, load, ...more });
const LIMITED = { supervisor: { memory: { limit: '8GiB' } } };
const WATCHED = { clients: 6, duration: '2s', whileMemoryGrows: '60s' };

t.test('clients triple in each round, up to their number', async (t) => {
  const { metrics } = await run({ work: '100ms' }, { clients: 100, duration: '450ms' });
  t.equal(metrics.answered, 6 + 18 + 54 + 100 + 100);
});

t.test('requests bounds the phase, and the next one does not wait out its duration', async (t) => {
  const { metrics, history } = await simulate({
    worker: { fixture: { work: '100ms' } },
    load: [{ clients: 2, requests: 10, duration: '1m' }, { burst: 1 }],
  });
  t.same([metrics.answered, history.endMs < 1000], [11, true]);
});

t.test('a client whose request fails leaves', async (t) => {
  const faults = [{ do: 'kill', when: { at: '50ms' } }];
  const { metrics } = await run({ work: '100ms' }, { clients: 6, duration: '1m' }, { faults });
  t.same([metrics.sent, metrics.dropped], [6, 6]);
});

t.test('the load goes on only while memory grows, and not without end', async (t) => {
  const level = await run({ work: '100ms' }, WATCHED, LIMITED);
  t.same([level.metrics.answered, level.findings], [120, []]);
  const leaking = await run({ work: '100ms', memoryPerRequest: '1MiB' }, WATCHED, LIMITED);
  t.match(leaking.findings, [{ code: 'memory-grows', message: /by 100 MiB for each 100 requests/ }]);
  t.ok(leaking.metrics.answered < 620, 'it stops at about 600 MiB of growth');
});

t.test('keys that do not fit the shape are refused', async (t) => {
  const parse = (load) => () => experimentOf({ worker: { fixture: {} }, load });
  t.throws(parse({ burst: 1, whileMemoryGrows: '1s' }), /applies only to \{clients, duration\}/);
  t.throws(parse({ clients: 2 }), /has clients/);
  t.throws(parse({ clients: 2, duration: '1s', overlap: true }), /cannot stand beside clients/);
});
