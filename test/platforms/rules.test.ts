import t from 'tap';
import { deployment, simulateFrom } from '../support/platforms.js';

const DEPLOY = { load: { rate: '20/s', duration: '2s' }, faults: [{ do: 'deploy', when: { at: '100ms' } }] };
const deployOf = (t, replicas, spec, fault = {}) =>
  simulateFrom(t, deployment({}, spec), {
    ...DEPLOY,
    worker: { fixture: {}, replicas },
    faults: [{ ...DEPLOY.faults[0], ...fault }],
  });

/** The most replicas that ran and were not stopping, and the fewest that were ready. */
function extremesOf({ events, metrics }) {
  let running = 0;
  const counts = events.map(({ type }) => (running += { spawned: 1, stopping: -1 }[type] ?? 0));
  return [Math.max(...counts), metrics.leastReady];
}

t.test("a deploy follows the manifest's strategy, and Kubernetes's defaults", async (t) => {
  const rolling = (rollingUpdate) => ({ strategy: { rollingUpdate } });
  for (const [what, replicas, spec, extremes, fault] of [
    ['25% of 8', 8, {}, [10, 6]],
    ['25% of 3, rounded up and down', 3, {}, [4, 3]],
    ['a number', 8, rolling({ maxSurge: 1, maxUnavailable: 0 }), [9, 8]],
    ['percentages that both come to 0', 3, rolling({ maxSurge: '0%', maxUnavailable: '10%' }), [3, 2]],
    ['Recreate', 3, { strategy: { type: 'Recreate' } }, [3, 0]],
    ["the fault's own", 8, {}, [12, 6], { surge: '50%' }],
  ])
    t.same(extremesOf(await deployOf(t, replicas, spec, fault)), extremes, what);
});

t.test('minReadySeconds holds up each step of a deploy', async (t) => {
  const { metrics } = await deployOf(t, 2, { minReadySeconds: 40 });
  t.same([Math.round(metrics.deployMs / 1000), metrics.dropped], [80, 0]);
});

t.test('systemd cuts ExecStop off at TimeoutStopSec', async (t) => {
  const run = await simulateFrom(
    t,
    { 'a.service': '[Service]\nExecStop=/bin/sleep 20\nTimeoutStopSec=2' },
    {
      worker: { fixture: { work: '10s', shutdown: 'abrupt' } },
      load: { burst: 3, timeout: '30s' },
      faults: [{ do: 'stop', when: { inFlight: 3 } }],
    },
  );
  const [[stopping], [signalled]] = [run.eventsOf('stopping'), run.eventsOf('signalled')];
  t.same([Math.round(signalled.atMs - stopping.atMs), run.metrics.dropped], [2000, 3]);
});
