import t from 'tap';
import { codes } from '../support/cli.js';
import { experimentOf, simulate } from '../support/experiment.js';
import { deployment, simulateFrom } from '../support/platforms.js';

const HEALTH = { httpGet: { path: '/health', port: 8080 } };
const PROBES = { readinessProbe: HEALTH, livenessProbe: { ...HEALTH, periodSeconds: 1 } };
const SLOW_START = { worker: { fixture: {} }, load: { burst: 3 }, sim: { startup: '20s' }, expect: { answered: 3 } };
const timesOf = ({ eventsOf }, type) => eventsOf(type).map(({ atMs }) => Math.round(atMs));

t.test('under the kubelet, liveness does not wait for readiness', async (t) => {
  const run = await simulateFrom(t, deployment(PROBES), SLOW_START);
  t.same([run.verdict, codes(run)], ['fail', ['probe-kills-start']]);
  t.equal(timesOf(run, 'stopping')[0], 3000);
  t.same(run.eventsOf('ready'), []);

  const patient = await simulate({ ...SLOW_START, supervisor: { liveness: {} } });
  t.same([patient.verdict, patient.metrics.livenessKills], ['pass', 0], 'with no profile, it waits');
});

t.test('a start-up probe holds the others back, and can run out itself', async (t) => {
  const starting = (failureThreshold) =>
    simulateFrom(
      t,
      deployment({ ...PROBES, startupProbe: { ...HEALTH, periodSeconds: 3, failureThreshold } }),
      SLOW_START,
    );
  const enough = await starting(7);
  t.same([enough.verdict, enough.metrics.livenessKills], ['pass', 0]);
  t.same(new Set(enough.eventsOf('probe-failed').map(({ probe }) => probe)), new Set(['startup']));
  t.match(timesOf(enough, 'ready'), [21_000]);

  const short = await starting(6);
  t.match(short.findings, [
    { code: 'probe-kills-start', message: /18 s into its start.*6 start-up probes \(refused\)/ },
  ]);
});

t.test("a readiness probe's delay and successes keep the load waiting", async (t) => {
  const readinessProbe = { ...HEALTH, initialDelaySeconds: 30, periodSeconds: 15, successThreshold: 2 };
  const run = await simulateFrom(t, deployment({ readinessProbe }), { ...SLOW_START, sim: {} });
  t.same([run.verdict, timesOf(run, 'ready')], ['pass', [45_000]]);
});

t.test('a worker that has restarted gets no request before it passes its probe', async (t) => {
  const { metrics } = await simulateFrom(t, deployment({ readinessProbe: { ...HEALTH, initialDelaySeconds: 20 } }), {
    worker: { fixture: {} },
    load: { rate: '10/s', duration: '40s' },
    faults: [{ do: 'kill', when: { at: '1050ms' } }],
  });
  t.same([Math.round(metrics.downtimeMs / 1000), metrics.dropped], [20, 200]);
});

const FREEZE = {
  load: { rate: '10/s', duration: '12s', timeout: '20s' },
  faults: [{ do: 'freeze', for: '6s', when: { at: '1s' } }],
  supervisor: { readiness: { interval: '1s', timeout: '500ms', failures: 2 } },
};
const PROBED = { fixture: {}, ready: { http: '/health' } };

t.test('a replica that fails its readiness probe leaves the balancer, and rejoins it', async (t) => {
  const run = await simulate({ ...FREEZE, worker: { ...PROBED, replicas: 2 } });
  const [[left], [rejoined]] = [run.eventsOf('unready'), run.eventsOf('ready-again')];
  const sentTo = (fromMs, toMs) =>
    new Set(
      [...run.history.requests].flatMap(({ sentMs, replica = 1 }) => (sentMs > fromMs && sentMs < toMs ? replica : [])),
    );
  t.same(sentTo(left.atMs, rejoined.atMs), new Set([2]));
  t.same(sentTo(rejoined.atMs, Infinity), new Set([1, 2]));
  t.match(run.metrics, { answered: 120, restarts: 0, leastReady: 1, downtimeMs: 0 });
});

t.test('an only worker that is unready gets no requests, and is down meanwhile', async (t) => {
  const run = await simulate({ ...FREEZE, worker: PROBED });
  const [[leftMs], [rejoinedMs]] = [timesOf(run, 'unready'), timesOf(run, 'ready-again')];
  t.equal(Math.round(run.metrics.downtimeMs), rejoinedMs - leftMs);
  t.ok(Math.abs(run.metrics.dropped - (rejoinedMs - leftMs) / 100) <= 1, `${run.metrics.dropped} dropped`);
  t.throws(() => experimentOf({ ...FREEZE, worker: { fixture: {} } }), /readiness: has no path to probe/);
});
