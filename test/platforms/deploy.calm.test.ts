import fc from 'fast-check';
import t from 'tap';
import { fixture } from '../support/check.js';
import { codes, skippedAsDisturbed } from '../support/cli.js';
import { experimentOf, playAndJudge, simulate } from '../support/experiment.js';

const FLEET = { worker: { fixture: { work: '40ms' }, replicas: 3 }, load: { rate: '100/s', duration: '2s' } };
const deploying = (deploy, more = {}) => ({
  ...FLEET,
  faults: [{ do: 'deploy', when: { at: '305ms' }, ...deploy }],
  ...more,
});

t.test('a rolling deploy keeps within its surge and its unavailable, and the replicas add up', async (t) => {
  const shape = fc.record({
    replicas: fc.integer({ min: 1, max: 5 }),
    surge: fc.nat(3),
    unavailable: fc.nat(3),
    lagMs: fc.integer({ min: 1, max: 400 }),
  });
  const holds = async ({ replicas, surge, unavailable, lagMs }) => {
    const supervisor = { routingLag: `${lagMs}ms`, stop: { preStop: `${lagMs + 1}ms` } };
    const {
      metrics,
      replicas: rows,
      events,
      verdict,
    } = await simulate(deploying({ surge, unavailable }, { worker: { ...FLEET.worker, replicas }, supervisor }));
    let [up, most] = [0, 0];
    for (const { type } of events) {
      up += { spawned: 1, stopping: -1 }[type] ?? 0;
      most = Math.max(most, up);
    }
    return (
      verdict === 'pass' &&
      most <= replicas + surge &&
      metrics.leastReady >= replicas - unavailable &&
      (unavailable >= replicas || metrics.dropped === 0) &&
      rows.filter(({ release }) => release === 2).length === replicas &&
      rows.reduce((sum, { answered }) => sum + answered, 0) === metrics.answered
    );
  };
  const { counterexample } = await fc.check(
    fc.asyncProperty(
      shape.filter(({ surge, unavailable }) => surge + unavailable > 0),
      holds,
    ),
    { seed: 8, numRuns: 60 },
  );
  t.equal(counterexample, null);
});

t.test('routing lag loses what is sent to a replica that has closed, and retries are counted apart', async (t) => {
  const settings = deploying({}, { worker: { ...FLEET.worker, replicas: 1 }, supervisor: { routingLag: '200ms' } });
  // For 200 ms, every other request goes to the old replica.
  const lagging = await simulate(settings);
  t.match(lagging.metrics, { sent: 200, dropped: 10, retries: null, deployMs: Number });
  t.same([codes(lagging), lagging.replicas.map(({ dropped }) => dropped)], [['refused-while-routed'], [10, 0]]);
  const { metrics } = await simulate({ ...settings, load: { ...FLEET.load, retries: 1 } });
  t.same(
    [metrics.sent, metrics.answered + metrics.dropped, metrics.retries, metrics.recovered],
    [200, 200, metrics.dropped, metrics.dropped],
  );
});

t.test('a recreate has no replica for a while, and for good if the release is bad', async (t) => {
  const good = await simulate(deploying({ strategy: 'recreate' }));
  t.match(good, { metrics: { leastReady: 0, downtimeMs: 125, dropped: 12 }, losses: [{ fellTo: 'unrouted' }] });
  const worker = { ...FLEET.worker, ready: { timeout: '1s' } };
  const bad = await simulate(deploying({ strategy: 'recreate', to: { fixture: { neverStarts: true } } }, { worker }));
  t.match(bad, {
    metrics: { answered: 31, deployMs: null },
    findings: [{ code: 'deploy-stalled', message: 'with 0 old replicas still serving' }],
  });
});

t.test('a fault hits one replica, and the others go on', async (t) => {
  const { replicas, metrics } = await simulate({
    ...FLEET,
    faults: [{ do: 'kill', replica: 2, when: { at: '305ms' } }],
  });
  t.same(
    [replicas.map(({ restarts, dropped }) => [restarts, dropped > 0]), metrics.downtimeMs, metrics.leastReady],
    [
      [
        [0, false],
        [1, true],
        [0, false],
      ],
      0,
      2,
    ],
  );
});

t.test('a phase that waits for the restart begins as soon as the new replicas are ready', async (t) => {
  const load = [{ burst: 3 }, { burst: 3, start: 'restarted' }];
  const { eventsOf } = await simulate(deploying({ strategy: 'recreate', when: { answered: 3 } }, { load }));
  t.equal(eventsOf('phase-began')[1].atMs, eventsOf('ready').at(-1).atMs);
});

t.test('a real deploy can change the command and the environment', async (t) => {
  const answers = [
    process.execPath,
    '-e',
    "require('http').createServer((_, r) => r.writeHead(+process.env.STATUS).end()).listen(process.env.PORT)",
  ];
  const result = await playAndJudge(
    {
      worker: { command: [...fixture('in-flight-lost.mjs'), 'mended'], replicas: 2 },
      load: [{ burst: 4 }, { burst: 4, start: 'restarted' }],
      faults: [
        { do: 'deploy', strategy: 'recreate', to: { command: answers, env: { STATUS: 418 } }, when: { answered: 4 } },
      ],
    },
    'real',
  );
  if (skippedAsDisturbed(t, result.reason)) return;
  t.same(
    result.replicas.map(({ release, answered, rejected }) => [release, answered, rejected]),
    [
      [1, 2, 0],
      [1, 2, 0],
      [2, 0, 2],
      [2, 0, 2],
    ],
  );
});

t.test('a deploy that cannot work is refused', async (t) => {
  for (const [settings, message] of [
    [deploying({ surge: 0 }), 'faults[0].surge: leaves no room'],
    [deploying({ strategy: 'recreate', surge: 2 }), 'applies only to a rolling deploy'],
    [deploying({ every: '1s', times: 100 }), 'over the limit of 256'],
    [deploying({}, { worker: { fixture: {}, port: 8080 } }), 'worker.port: is one port'],
  ]) {
    t.throws(() => experimentOf(settings), { message }, message);
  }
});
