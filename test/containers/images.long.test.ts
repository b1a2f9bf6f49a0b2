import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { parse } from 'yaml';
import { processTable } from '#harness/worlds/os/process-table';
import { codes, skippedAsDisturbed, unwrapped } from '../support/cli.js';
import { samples } from '../support/docs.js';
import { openPodman, whyNoPodman } from '../support/podman.js';
import { needs } from '../support/programs.js';

const SERVER = 'fixtures/servers/in-flight-lost.mjs';
const STOP = { load: { burst: 6 }, faults: [{ do: 'stop', when: { read: 6 }, needsInFlight: true }] };

t.test('images, under rootless podman', { skip: whyNoPodman() }, async (t) => {
  const { at, env, asUser, podman, exitdrill, image, experiment, json, read } = await openPodman(t);
  const containers = async () => (await podman('ps', '--all', '--format={{.Names}}')).split('\n').filter(Boolean);
  const run = async (settings, options) => (await json(['run', experiment(settings)], options)).run;
  const history = ({ dir }) => read(dir, 'history.ndjson').trim().split('\n').map(JSON.parse);
  const signalsOf = (result) => history(result).filter(({ type }) => type === 'signalled');
  await image('drains', `CMD ["node", "${SERVER}", "mended"]`);
  await podman('create', '--name=not-ours', 'drains');
  const test = (name, body, options = {}) =>
    t.test(name, options, async (t) => {
      await body(t);
      t.same([await containers(), readdirSync(at('tmp'))], [['not-ours'], []], 'what is left');
    });

  test('a correct image passes every drill of check', async (t) => {
    const { verdict, findings, runs, reason } = await json(['check', '--image', 'drains']);
    if (skippedAsDisturbed(t, runs.map((each) => each.reason).join())) return;
    t.same([verdict, reason], ['pass', undefined]);
    t.same(codes({ findings: findings.filter(({ severity }) => severity === 'error') }), []);
    t.match(runs.find(({ name }) => name === 'plain').metrics, { answered: 6, dropped: 0, graceKills: 0 });
  });

  test('init --from runs the images of a Compose file, one on a port of its own', async (t) => {
    const listen = (port) =>
      `require('http').createServer((_, response) => response.end()).listen(${port}, '127.0.0.1')`;
    const api = `require('http').get(process.env.PAY_URL, () => ${listen('process.env.PORT')}); process.on('SIGTERM', () => process.exit())`;
    const services = {
      api: { image: 'drains', command: ['node', '-e', api], environment: { PORT: 80, PAY_URL: 'http://pay:18743' } },
      pay: { image: 'drains', command: ['node', '-e', listen(18_743)] },
    };
    await exitdrill(['init', '--from', experiment({ services }), '--service', 'api']);
    t.match((await json(['run', 'deploy'])).run.metrics, { answered: 12, graceKills: 0 });
  });

  test('the experiment of docs/containers.md', async (t) => {
    await podman('tag', 'drains', 'shop/api:1.4');
    await image('redis:7', `ENTRYPOINT ["node", "${SERVER}", "mended"]`);
    const { verdict, reason, metrics } = await run(parse(samples('yaml', ['docs/containers.md'])[0]));
    if (!skippedAsDisturbed(t, reason)) t.same([verdict, metrics.answered], ['pass', 6], reason);
  });

  const FAULTY = [
    ['pid-1-ignores-signal', `CMD ["node", "${SERVER}"]`],
    ['signal-not-forwarded', `CMD node ${SERVER} mended && echo stopped`],
    ['in-flight-lost', 'CMD ["node", "test/support/servers/fast/http.mjs", "exits"]'],
  ];
  for (const [code, instruction] of FAULTY)
    test(`${instruction} gives ${code}`, async (t) => {
      await image('faulty', instruction);
      const summary = await json(['check', '--image', 'faulty', '--only', 'plain', '--grace', '2s']);
      if (!skippedAsDisturbed(t, summary.reason)) t.same([codes(summary), summary.exitCode], [[code], 1]);
    });

  test("the image's STOPSIGNAL is sent, unless the experiment names another", async (t) => {
    await image('quits', 'STOPSIGNAL 3', `CMD ["node", "${SERVER}", "mended"]`);
    const sent = async (stop) =>
      signalsOf(await run({ worker: { image: 'quits' }, supervisor: { profile: 'docker', stop }, ...STOP }));
    t.match(await sent({ grace: '1s' }), [{ signal: 'SIGQUIT' }]);
    t.match(await sent({ signal: 'SIGTERM' }), [{ signal: 'SIGTERM' }]);
  });

  test("after a deploy, a stop sends the new image's STOPSIGNAL", async (t) => {
    await image('quits', 'STOPSIGNAL 3', `CMD ["node", "${SERVER}", "mended"]`);
    const result = await run({
      worker: { image: 'quits' },
      supervisor: { stop: { grace: '1s' } },
      load: [{ burst: 1 }, { burst: 1, start: 'restarted' }],
      faults: [
        { do: 'deploy', strategy: 'recreate', to: { image: 'drains' }, when: { answered: 1 } },
        { do: 'stop', when: { answered: 2 } },
      ],
    });
    const stops = signalsOf(result).filter(({ reason }) => reason === 'stop');
    t.same(
      stops.map(({ signal }) => signal),
      ['SIGQUIT', 'SIGTERM'],
    );
  });

  test(
    "with the engine's init, a server with no handler dies at once",
    async (t) => {
      const result = await run({ worker: { image: { name: 'drains', args: ['node', SERVER] }, pid1: false }, ...STOP });
      t.same([result.metrics.dropped, result.metrics.graceKills, codes(result)], [6, 0, ['in-flight-lost']]);
    },
    needs('catatonit'),
  );

  test('a kill is seen as one, and exit codes, logs and memory as for a command', async (t) => {
    const script = `require('http').createServer((q, s) => q.url === '/crash' ? process.exit(9) : s.end())
      .listen(process.env.PORT, () => console.log('up with', process.env.TOKEN, process.env.TEXT, process.env.HOST_ONLY))`;
    const result = await run(
      {
        worker: {
          image: { name: 'drains', args: ['node', '-e', script] },
          env: { TOKEN: { fromEnv: 'SECRET' }, TEXT: '--a b=$(c)' },
          ready: { log: 'up with' },
        },
        supervisor: { restart: { limit: 1 }, memory: { limit: '1GiB' } },
        load: [{ burst: 1 }, { burst: 1, start: 'restarted', after: '300ms', path: '/crash' }],
        faults: [{ do: 'kill', when: { answered: 1 } }],
      },
      { env: { SECRET: 'open-sesame', HOST_ONLY: 'leaked' } },
    );
    const events = history(result);
    const of = (wanted) => events.filter(({ type }) => type === wanted);
    t.match(of('exited')[0], { code: null, signal: 'SIGKILL' });
    t.match(of('logged').at(-1).line, /^up with \*\*\* --a b=\$\(c\) undefined$/);
    t.equal(of('logged').filter(({ line }) => line.startsWith('up with')).length, 2);
    t.ok(of('measured').some(({ rssMiB }) => rssMiB > 20 && rssMiB < 100));
    t.same(
      result.losses.map(({ fellTo }) => fellTo),
      ['crash'],
    );
  });

  test('a service that is an image keeps its files through a kill, and a user other than root logs effects', async (t) => {
    await image('store', 'USER 1000', 'ENV STORE_FILE=/tmp/orders', 'CMD ["node", "test/support/servers/store.mjs"]');
    await image('shop', 'USER 1000', 'CMD ["node", "test/support/servers/shop.mjs"]');
    const orders = { burst: 5, method: 'POST', json: { ref: '{id}' } };
    const result = await run({
      services: { store: { image: 'store' } },
      worker: { image: 'shop', effects: true },
      load: [orders, { ...orders, start: 'settled', after: '3s' }],
      faults: [{ do: 'kill', service: 'store', when: { answered: 5 } }],
      audit: { http: '/orders' },
      expect: { writesKept: 10, writesLost: 0 },
    });
    if (skippedAsDisturbed(t, result.reason)) return;
    t.same([result.verdict, result.reason], ['pass', undefined]);
    t.equal(history(result).filter(({ type }) => type === 'effect').length, 10);
  });

  test('what a container writes as another user is removed with the scratch folder', async (t) => {
    const script = `busybox mkdir {dir}/d; echo > {dir}/d/f; busybox chown -R 999 {dir}/d; exec node ${SERVER} mended`;
    const { metrics } = await run({
      worker: { image: { name: 'drains', args: ['sh', '-c', script] } },
      load: { burst: 1 },
    });
    t.equal(metrics.answered, 1);
  });

  test('a rolling deploy of two replicas loses nothing', async (t) => {
    const result = await run({
      worker: { image: 'drains', replicas: 2 },
      load: { rate: '20/s', duration: '4s' },
      faults: [{ do: 'deploy', when: { answered: 5 } }],
      expect: { dropped: 0, graceKills: 0 },
    });
    if (!skippedAsDisturbed(t, result.reason)) t.same([result.verdict, signalsOf(result).length], ['pass', 2]);
  });

  test('a missing image, or a missing entrypoint, is bad input', async (t) => {
    const missing = await exitdrill(['check', '--image', 'nowhere:1']);
    t.match(
      [missing.exitCode, unwrapped(missing.all)],
      [2, /--image.*"nowhere:1" is not among .*podman pull nowhere:1/],
    );
    await image('empty', 'CMD ["no-such-program"]');
    const broken = await exitdrill(['run', experiment({ worker: { image: 'empty' }, ...STOP })]);
    t.match(
      [broken.exitCode, unwrapped(broken.all)],
      [2, /worker.image: the container could not start: .*no-such-program/],
    );
    const faults = [{ do: 'deploy', to: { image: 'empty' }, when: { answered: 1 } }];
    const deployed = await exitdrill(['run', experiment({ worker: { image: 'drains' }, load: { burst: 1 }, faults })]);
    t.match(unwrapped(deployed.all), /faults\[0\].to.image: the container could not start/);
  });

  const until = async (holds) => {
    for (let round = 0; round < 600 && !(await holds()); round++) await sleep(50);
  };
  const keeperOf = ({ pid }) =>
    processTable.rows(() => false).find(({ parentPid, name }) => parentPid === pid && name === 'node');
  for (const [victim, signal, moment] of [
    ['harness', 'SIGINT', 'running'],
    ['harness', 'SIGKILL', 'running'],
    ['harness', 'SIGKILL', 'being made'],
    ['keeper', 'SIGKILL', 'running'],
    ['keeper', 'SIGKILL', 'being made'],
  ])
    test(`${signal} for the ${victim} leaves no container that was ${moment}`, async (t) => {
      const harness = exitdrill([
        'run',
        experiment({ worker: { image: 'drains' }, load: { rate: '5/s', duration: '30s' } }),
      ]);
      const hasClient = () =>
        processTable.rows(() => false).some(({ parentPid }) => parentPid === keeperOf(harness)?.pid);
      await until(moment === 'running' ? () => podman('ps', '--quiet') : hasClient);
      const keeper = keeperOf(harness);
      process.kill(victim === 'keeper' ? keeper.pid : harness.pid, signal);
      t.not((await harness).exitCode, 0);
      await until(() => !processTable.rows(() => false).some(({ pid }) => pid === keeper.pid));
    });

  test(
    'through the docker command',
    async (t) => {
      const socket = at('run/docker.sock');
      const service = asUser(['podman', 'system', 'service', '--time=0', `unix://${socket}`], { reject: false });
      t.teardown(() => service.kill() && service);
      await until(() => readdirSync(env.XDG_RUNTIME_DIR).includes('docker.sock'));
      const result = await run(
        { worker: { image: { name: 'drains', engine: 'docker' } }, ...STOP, expect: { answered: 6, graceKills: 0 } },
        { env: { DOCKER_HOST: `unix://${socket}` } },
      );
      if (!skippedAsDisturbed(t, result.reason)) t.same([result.verdict, result.reason], ['pass', undefined]);
    },
    needs('docker'),
  );
});
