import t from 'tap';
import { server } from '../support/cli.js';
import { playAndJudge, playExperiment } from '../support/experiment.js';
import { deployment, importing } from '../support/platforms.js';
import { needs } from '../support/programs.js';

t.test("a container's memory limit counts a shared page once", needs('python3'), async (t) => {
  const killsWith = async (limit, memory) => {
    const settings = {
      worker: { command: ['python3', server('prefork.py')] },
      supervisor: { memory },
      load: { rate: '10/s', duration: '1s' },
    };
    const experiment = importing(t, { 'c.yaml': `services: { web: { mem_limit: ${limit} } }` }, settings);
    return (await playExperiment(experiment, 'real')).metrics.memoryKills;
  };
  t.equal(await killsWith('256m'), 0);
  t.equal(await killsWith('256m', { source: 'rss' }), 1, 'summed RSS is over the limit');
  t.equal(await killsWith('48m'), 1, 'the shared pages do count');
});

t.test("a probe carries the manifest's headers", async (t) => {
  const script = `require('http').createServer((request, response) => {
    response.statusCode = request.url === '/' || request.headers.host === 'shop.example' ? 200 : 400;
    response.end();
  }).listen(process.env.PORT)`;
  const httpGet = { path: '/up', port: 80, httpHeaders: [{ name: 'Host', value: 'shop.example' }] };
  const probe = { httpGet, periodSeconds: 1, failureThreshold: 30 };
  const experiment = importing(t, deployment({ readinessProbe: probe, livenessProbe: probe, startupProbe: probe }), {
    worker: { command: [process.execPath, '-e', script] },
    load: { rate: '10/s', duration: '1500ms' },
  });
  const { metrics, eventsOf } = await playExperiment(experiment, 'real');
  t.same([metrics.answered, eventsOf('probe-failed').filter(({ result }) => result === 400)], [15, []]);
});

t.test('a listener that is killed beneath a manager is downtime', async (t) => {
  const serve = `"${process.execPath}" -e "require('http').createServer((q, s) => s.end()).listen(process.env.PORT)"`;
  const { metrics, eventsOf } = await playAndJudge(
    {
      worker: { command: `${serve}; sleep 0.5; ${serve}; exit` },
      load: { rate: '20/s', duration: '3s' },
      faults: [{ do: 'kill', target: 'listener', when: { answered: 2 } }],
    },
    'real',
  );
  const gapMs = eventsOf('listening')[1].atMs - eventsOf('signalled')[0].atMs;
  t.ok(gapMs >= 500 && Math.abs(metrics.downtimeMs - gapMs) < 1, `${metrics.downtimeMs} ms of ${gapMs}`);
});
