import t from 'tap';
import { Journal } from '#harness/core/history/journal';
import { worldSpecOf } from '#harness/kinds/experiment/experiment';
import { processNotices } from '#harness/kinds/shared/process/notices';
import { freePort, whyNotBindable } from '#harness/worlds/os/ports';
import { openRealWorld } from '#harness/worlds/real/open';
import { server } from '../support/cli.js';
import { experimentOf, playAndJudge } from '../support/experiment.js';

const runReal = (settings) => playAndJudge(settings, 'real');
const lines = ({ eventsOf }) => eventsOf('logged').map(({ line }) => line);
const ECHO = `exec "${process.execPath}" "${server('echo.mjs')}" >/dev/null`;
const JOBS = {
  kind: 'jobs',
  worker: { command: ['sleep', '60'] },
  enqueue: { command: 'echo "done 1" >> "$EXITDRILL_EFFECTS"', items: 1 },
  deadline: '5s',
  quiet: '50ms',
};
process.env.SHORT_SECRET = '1024';
const secret = { TOKEN: { fromEnv: 'SHORT_SECRET' } };

t.test('ready.log and when.log see coloured, unfinished, cut and masked text', async (t) => {
  const run = await runReal({
    worker: {
      command: `printf '%03000d worker \\033[32m1024\\033[0m is up' 0; ${ECHO}`,
      env: secret,
      ready: { log: 'worker 1024 is up', timeout: '5s' },
    },
    load: { burst: 1 },
    faults: [{ do: 'run', command: ['true'], when: { log: '1024 is up' } }],
  });
  t.equal(run.metrics.answered, 1);
  t.equal(run.eventsOf('fault-fired').length, 1);
  t.notMatch(lines(run).join(), '1024');
});

t.test('a service is made ready only by its own line', async (t) => {
  const listener = (script) => [
    process.execPath,
    '-e',
    `require('net').createServer().listen(process.env.PORT, '127.0.0.1'); ${script}`,
  ];
  const run = await runReal({
    ...JOBS,
    worker: { ...JOBS.worker, ready: { timeout: '2s' } },
    services: {
      a: {
        command: listener("setInterval(() => console.log('is \\x1b[1mup, is ready'), 20)"),
        ready: { log: 'is up' },
      },
      b: { command: listener(''), ready: { log: 'is ready' } },
    },
  });
  t.match(run.reason, /services\.b: it did not log "is ready"/);
});

t.test('a secret that is a number loses no item, and no figure of the fixture', async (t) => {
  const run = await runReal({
    ...JOBS,
    worker: { ...JOBS.worker, env: secret },
    enqueue: {
      command: 'printf "done 1\\nqueued a-1024\\nqueued b-1024\\ndone a-1024\\n" >> "$EXITDRILL_EFFECTS"',
      items: 1,
    },
    inspect: { command: ['echo', '{"failed": ["b-1024"], "metrics": {"rows": 1024}}'] },
    deadline: '1s',
  });
  t.match(run.metrics, { items: 3, completed: 2, failed: 1, 'inspected.rows': 1024 });
  t.notMatch(JSON.stringify(run.events), /[ab]-1024/);
  const fixture = await runReal({ worker: { fixture: { memoryPerRequest: '1MiB' }, env: secret }, load: { burst: 1 } });
  t.equal(fixture.eventsOf('reported').at(-1).heldMiB, 1);
});

t.test('the worker gets the environment as it is, though the keeper starts through a shell', async (t) => {
  process.env['odd.name'] = 'kept';
  const run = await runReal({ ...JOBS, worker: { command: ['printenv', 'odd.name'], ready: { log: 'kept' } } });
  t.equal(lines(run)[0], 'kept');
});

t.test('env.PORT is honoured, or else the user is told', async (t) => {
  const PORT = await freePort();
  const http = await runReal({ worker: { command: `echo $PORT; ${ECHO}`, env: { PORT } }, load: { burst: 1 } });
  t.strictSame([lines(http), http.metrics.answered, processNotices(http.history)], [[`${PORT}`], 1, []]);

  const worker = {
    command: 'echo "port $PORT"; exec sleep 60',
    env: { PORT: 'any', EXITDRILL_DIR: '/x' },
    ready: { log: 'port' },
  };
  const jobs = await runReal({ ...JOBS, worker });
  t.strictSame(lines(jobs), ['port any']);
  t.strictSame(processNotices(jobs.history), [
    'worker.env.EXITDRILL_DIR was not used, because exitdrill sets that variable. Remove it',
  ]);

  for (const change of [{ env: { PORT: 'any' } }, { port: 1 }, { replicas: 2 }])
    t.throws(
      () => experimentOf({ worker: { fixture: {}, env: { PORT }, ...change }, load: { burst: 1 } }),
      /env\.PORT/,
    );
});

t.test("a deploy's port is held until its replica is spawned, and its to.env.PORT is reported", async (t) => {
  const settings = {
    worker: { fixture: {} },
    load: { burst: 1 },
    faults: [{ do: 'deploy', to: { env: { PORT: 1 } }, when: { answered: 1 } }],
  };
  const run = await runReal(settings);
  t.equal(run.eventsOf('ready').length, 2);
  t.match(processNotices(run.history).join(), /^faults\[0\]\.to\.env\.PORT was not used/);

  const world = await openRealWorld(worldSpecOf(experimentOf(settings)), new Journal(() => {}));
  t.teardown(() => world.close());
  const held = process._getActiveHandles().flatMap((handle) => (handle.listening ? handle.address().port : []));
  t.equal(held.length, 1);
  t.equal(await whyNotBindable(held[0]), 'EADDRINUSE');
  await world.close();
  t.equal(await whyNotBindable(held[0]), undefined);
});
