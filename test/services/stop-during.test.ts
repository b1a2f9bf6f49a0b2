/** A deploy whose first stop waits for a request of one route. */
import t from 'tap';
import { experimentOf, simulate } from '../support/experiment.js';

/** Requests are too short to overlap, so only a stop during one can lose it. */
const deploying = (deploy, { shutdown = 'abrupt', replicas = 1 } = {}) => ({
  worker: { fixture: { work: '2ms', shutdown }, replicas },
  load: { rate: '50/s', duration: '2s', mix: { often: { weight: 49 }, rare: { path: '/rare' } } },
  faults: [{ do: 'deploy', stopDuring: 'rare', when: { at: '5ms' }, ...deploy }],
});
const lostRoutes = ({ history }) =>
  [...history.requests].flatMap(({ outcome, route }) => (outcome === 'answered' ? [] : route));

t.test('the stop meets that request, on whichever old replica has it', async (t) => {
  for (const replicas of [1, 2, 3])
    for (const atOnce of [false, true]) {
      const run = await simulate(deploying({ atOnce }, { replicas }));
      t.equal(lostRoutes(run)[0], 'rare', `${replicas} replicas`);
      t.match(run.eventsOf('deploy-ended'), [{ stalled: false, started: { length: replicas } }]);
      t.same(lostRoutes(await simulate(deploying({ atOnce }, { replicas, shutdown: 'graceful' }))), []);
    }
  t.equal(lostRoutes(await simulate(deploying({ strategy: 'recreate' })))[0], 'rare');
  t.same(lostRoutes(await simulate(deploying({ stopDuring: undefined }))), []);
});

t.test('the new replica gets requests only from the stop on', async (t) => {
  const { history, eventsOf } = await simulate(deploying({}, { shutdown: 'graceful' }));
  const [{ atMs }] = eventsOf('stopping');
  t.notOk(history.requests.some(({ sentMs, replica }) => replica !== (sentMs <= atMs ? 1 : 2)));
});

t.test('atOnce puts the survey after the signal', async (t) => {
  const order = async (atOnce) =>
    (await simulate(deploying({ atOnce }, { shutdown: 'graceful' }))).events.flatMap(({ type, moment }) =>
      type === 'signalled' || moment === 'signal' ? type : [],
    );
  t.same(await order(false), ['surveyed', 'signalled']);
  t.same(await order(true), ['signalled', 'surveyed']);
});

t.test('if no such request comes, the run does not pass', async (t) => {
  const inconclusive = { verdict: 'inconclusive', reason: /no request of rare came/ };
  t.match(await simulate(deploying({ when: { at: '1600ms' } }, { shutdown: 'graceful' })), inconclusive);
  const impatient = deploying({}, { shutdown: 'graceful' });
  impatient.worker.ready = { timeout: '200ms' };
  t.match(await simulate(impatient), inconclusive);
  t.throws(() => experimentOf(deploying({ stopDuring: 'rar' })), /stopDuring.*Did you mean "rare"/s);
});
