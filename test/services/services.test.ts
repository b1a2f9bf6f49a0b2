import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { codes, exitdrill, project, runDirs } from '../support/cli.js';
import { experimentOf } from '../support/experiment.js';
import { traced } from '../support/leftovers.js';
import { blame, LIST, logOf, ORDER, runShop, STORE, shop } from '../support/shop.js';

/** A request that the store holds, so that the fault is sure to meet it. */
const HELD = { load: { burst: 1, path: '/held' }, when: { log: 'store holds' } };

t.test('a service has its own env, stop signal, log file and lane, and nothing is left running', async (t) => {
  const dir = project(t, {
    services: { store: { ...STORE, env: { LABEL: 'own' }, stop: { signal: 'SIGINT' } } },
    worker: shop({ LABEL: 'shared' }),
    load: [
      { burst: 2, ...ORDER },
      { burst: 1, start: 'restarted', ...ORDER, path: '/orders?as=lost' },
    ],
    faults: [{ do: 'replace', service: 'store', when: { answered: 2 } }],
    audit: LIST,
    expect: { writesLost: 1 },
  });
  const { env, leftovers } = traced(dir);
  const { stdout, exitCode } = await exitdrill(dir, ['run', 'x'], { env });
  t.equal(exitCode, 0, stdout);
  t.match(stdout, /signals .*▼\w*INT.*\n *store .*\n *worker .*lost writes +1\n.*Lost writes:\s+[\da-f-]{36}/s);
  const read = (file) => readFileSync(join(runDirs(dir)[0], file), 'utf8');
  t.match(
    read('service-store.log'),
    /^\S+ store is up, label own\n\S+ store stops on SIGINT\n\S+ store is up, label own\n/,
  );
  t.notMatch(read('service-store.log'), 'shop');
  t.match(read('worker.log'), 'shop is up, label shared');
  t.same(await leftovers(), []);

  t.equal((await exitdrill(dir, ['report'])).exitCode, 0);
  const html = readFileSync(join(dir, 'results/report.html'), 'utf8');
  t.match(html, /class="lane"[^>]*>Service store</);
  t.match(html, /class="lane"[^>]*>[^<]*lost[^<]*</i);
  t.match(html, 'Lost writes (1)');
});

t.test('services start in order, each ready by its own sign; then prepare; then the worker', async (t) => {
  const idle = 'exec sleep 60';
  const run = await runShop({
    services: {
      store: { command: STORE.command },
      byLog: { command: `sleep 0.1; touch {dir}/a; echo warm; ${idle}`, ready: { port: false, log: 'warm' } },
      byCommand: {
        command: `sleep 0.1; cp {dir}/a {dir}/b; ${idle}`,
        ready: { port: false, command: ['test', '-f', '{dir}/b'] },
      },
      silent: { command: `test -f {dir}/b && ${idle}`, ready: { port: false } },
    },
    prepare: { command: 'test "$STORE_PORT" = {store.port} && mv {dir}/a {dir}/prepared' },
    worker: { ...shop(), command: `test -f {dir}/prepared && exec ${shop().command.join(' ')}` },
  });
  t.match(run, { verdict: 'pass', metrics: { answered: 1 } });
  t.same([...run.history.services.keys()], ['store', 'byLog', 'byCommand', 'silent']);
});

t.test('each service gets its stop signal at the end of the run, the last one first', async (t) => {
  const file = join(t.testdir({ stopped: '' }), 'stopped');
  const stoppedBy = (signal) => ({
    command: `trap 'echo ${signal} >> ${file}; exit' ${signal}; echo up; sleep 60 & wait`,
    ready: { port: false, log: 'up' },
  });
  await runShop({
    services: { db: stoppedBy('TERM'), cache: { ...stoppedBy('USR1'), stop: { signal: 'SIGUSR1' } } },
    prepare: { command: 'false' },
  });
  t.equal(readFileSync(file, 'utf8'), 'USR1\nTERM\n');
});

t.test('a service or a prepare that fails is bad input, with its key and its last words', async (t) => {
  const late = (ready) => ({ services: { db: { command: 'exec sleep 60', ready: { ...ready, timeout: '100ms' } } } });
  for (const [settings, reason, lastLogLines] of [
    [
      { services: { db: { command: 'echo no disk; exit 3' } } },
      /services\.db: its command ended with code 3/,
      ['no disk'],
    ],
    [late(), /services\.db: it did not listen on the port in PORT within 100 ms\. Pass it \{port\}/],
    [late({ port: false, command: 'false' }), /services\.db: it did not pass its ready\.command within 100 ms/],
    [{ prepare: { command: 'echo no table; exit 1' } }, /prepare: its command ended with code 1/, ['no table']],
    [{ prepare: { command: 'sleep 60', timeout: '50ms' } }, /prepare: its command was still running after 50 ms/],
    [
      {
        services: { db: { command: 'until [ -s {dir}/orders ]; do sleep 0.02; done', ready: { port: false } } },
        load: { rate: '10/s', duration: '60s', ...ORDER },
      },
      /services\.db: its command ended with code 0, and must stay in the foreground/,
    ],
  ]) {
    const run = await runShop(settings);
    t.match(run, { ending: 'bad-input', reason });
    if (lastLogLines) t.same(run.lastLogLines, lastLogLines);
  }
});

t.test('an unknown service is named, with the nearest that there is', async (t) => {
  const parsing = (change) => () =>
    experimentOf({ services: { store: STORE }, worker: shop(), load: { burst: 1 }, ...change });
  const fault = (keys) => parsing({ faults: [{ do: 'kill', when: { at: '1s' }, service: 'store', ...keys }] });
  t.throws(fault({ service: 'stor' }), /faults\[0\]\.service: there is no service "stor"\. Did you mean "store"\?/);
  t.throws(fault({ do: 'deploy' }), /service: a deploy is of workers\. Use replace/);
  t.throws(fault({ replica: 1 }), /replica: applies to a worker, not to a service/);
  t.throws(
    parsing({ worker: shop({ URL: 'x:{stor.port}' }) }),
    /worker\.env\.URL: has \{stor\.port\}, but there is no/,
  );
  t.doesNotThrow(parsing({ prepare: { command: 'node -e "const {app.port} = 1"' } }));
});

for (const [fault, fellTo, starts] of [
  [{ do: 'stop' }, 'service-stop', 1],
  [{ do: 'replace' }, 'service-stop', 2],
  [{ do: 'kill' }, 'service-kill', 2],
  [{ do: 'run', command: 'kill -INT $EXITDRILL_PID' }, 'service-stop', 2],
  [{ do: 'signal', signal: 'SIGUSR2' }, 'service-signal', 2],
]) {
  t.test(`a loss to "${fault.do}" of a service is put down to it, and not to the worker`, async (t) => {
    const faults = [{ ...fault, service: 'store', when: HELD.when }];
    const run = await runShop({ services: { store: STORE }, load: HELD.load, faults });
    t.same([run.ending, blame(run), codes(run)], ['complete', [[1, fellTo, 'store']], []]);
    t.match(run.summary, /rejected with 502 .* the service store/);
    t.same([run.history.services.get('store').generations.length, run.history.generations.length], [starts, 1]);
  });
}

t.test(
  'a reload signals the service, which goes on serving, and the run does not wait for new processes',
  async (t) => {
    const run = await runShop({
      services: { store: STORE },
      load: [{ burst: 1 }, { burst: 1, start: 'signalled' }],
      faults: [{ do: 'reload', service: 'store', when: { answered: 1 } }],
      deadline: '9s',
    });
    t.same(
      [run.ending, run.metrics.answered, codes(run), logOf(run, 'store').at(-1)],
      ['complete', 2, [], 'store reloads'],
    );
  },
);

t.test('a service that is frozen during the drain does not accuse the worker', async (t) => {
  const run = await runShop({
    services: { store: STORE },
    supervisor: { stop: { grace: '300ms' } },
    load: HELD.load,
    faults: [
      { do: 'freeze', service: 'store', for: '1s', when: HELD.when },
      { do: 'stop', when: { signalled: 1 } },
    ],
  });
  t.same([blame(run), codes(run), run.metrics.graceKills], [[[1, 'service-freeze', 'store']], [], 1]);
});

const afterRestart = (FAULT, recovery) =>
  runShop({
    services: { store: { ...STORE, recovery } },
    worker: { ...shop({ FAULT }), ready: { log: 'shop is up' } },
    load: [{ burst: 1 }, { burst: 1, start: 'restarted' }],
    faults: [{ do: 'replace', service: 'store', when: { answered: 1 } }],
  });

t.test('never-recovers is found however short the load', async (t) => {
  const run = await afterRestart('never-reconnects', '200ms');
  t.same([codes(run), blame(run), run.metrics.sent], [['never-recovers'], [[1, 'service-back', 'store']], 2]);
  t.match(run.findings[0].message, /^Requests still failed .* after store was back \(502\)/);
});

t.test('a worker that reconnects after a second does recover', async (t) => {
  const run = await afterRestart('reconnects-slowly');
  t.same([run.ending, codes(run), run.metrics.sent], ['complete', [], 2]);
});

t.test('a worker that exits with its service is named, and its loss put down to the service', async (t) => {
  const run = await runShop({
    services: { store: STORE },
    worker: { ...shop({ FAULT: 'exits' }), ready: { log: 'shop is up' } },
    supervisor: { restart: { when: 'never' } },
    load: [{ burst: 1 }, { rate: '20/s', duration: '300ms', start: 'signalled' }],
    faults: [{ do: 'stop', service: 'store', when: { answered: 1 } }],
  });
  t.same(codes(run), ['exits-with-service']);
  t.same(new Set(run.losses.map(({ fellTo, service }) => `${fellTo} ${service}`)), new Set(['service-stop store']));
});
