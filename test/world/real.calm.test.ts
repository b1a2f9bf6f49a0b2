import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { execute } from '#harness/commands/run/worlds';
import {
  CLI,
  exitdrill,
  exitdrillJson,
  project,
  readLines,
  server,
  skippedAsDisturbed,
  unwrapped,
} from '../support/cli.js';
import { experimentOf, playAndJudge } from '../support/experiment.js';

const runReal = (settings) => playAndJudge(settings, 'real');
const node = (file, ...args) => [process.execPath, server(file), ...args];
const lines = ({ eventsOf }) => eventsOf('logged').map(({ line }) => line);

t.test('each way that a response can end has its cause, and nothing is sent twice', async (t) => {
  const wanted = {
    '/ok': 200,
    '/no-length': 200,
    '/teapot': 418,
    '/closed': 'closed',
    '/reset': 'reset',
    '/half-head': 'truncated',
    '/half-body': 'truncated',
    '/half-chunks': 'truncated',
    '/no-length-reset': 'truncated',
    '/garbage': 'malformed',
    '/silent': 'timeout',
  };
  const paths = Object.keys(wanted);
  for (const connections of ['fresh', 'keep-alive']) {
    const run = await runReal({
      worker: { command: node('raw.mjs') },
      load: paths.map((path) => ({ burst: 1, path, connections, timeout: '1s' })),
    });
    t.same(
      Object.fromEntries(run.history.requests.map(({ phase, cause, status }) => [paths[phase], cause ?? status])),
      wanted,
      connections,
    );
    t.same(lines(run).sort(), paths.map((path) => `request ${path}`).sort());
  }
});

t.test('okStatus decides between answered and rejected', async (t) => {
  const load = ['/ok', '/teapot'].map((path) => ({ burst: 1, path, okStatus: [418] }));
  t.match(await runReal({ worker: { command: node('raw.mjs') }, load }), {
    metrics: { answered: 1 },
    losses: [{ status: 200 }],
  });
});

const probe = createServer().listen(0, '::1');
const skip = await once(probe, 'listening').then(
  () => false,
  () => 'this machine has no IPv6 loopback',
);
probe.close();

t.test('a relay reaches a service that has only the IPv6 loopback', { skip }, async (t) => {
  const proxy = `http.createServer((_, response) =>
    http.get(process.env.UP + '/ok', () => response.end()).on('error', () => response.writeHead(502).end()),
  ).listen(process.env.PORT)`;
  const run = await runReal({
    services: { up: { command: node('raw.mjs'), env: { HOST: '::1' } } },
    worker: { command: [process.execPath, '--eval', proxy], env: { UP: 'http://localhost:{up.port}' } },
    load: { burst: 1 },
    faults: [{ do: 'cut', service: 'up', when: { answered: 1 } }],
  });
  t.match(run.metrics, { answered: 1, rejected: 0 });
});

t.test('a server that has only the IPv6 loopback is reached', { skip }, async (t) => {
  const run = await runReal({
    worker: { command: node('raw.mjs'), env: { HOST: '::1' } },
    load: { burst: 1, path: '/ok' },
  });
  t.equal(run.metrics.answered, 1);
});

t.test('kept-alive connections are reused, and fresh ones are not', async (t) => {
  for (const [connections, wanted] of [
    ['keep-alive', 2],
    ['fresh', 4],
  ]) {
    const load = [
      { burst: 2, connections },
      { burst: 2, connections, start: 'settled' },
    ];
    t.equal(
      lines(await runReal({ worker: { command: node('echo.mjs') }, load })).filter((line) => line === 'connection')
        .length,
      wanted,
      connections,
    );
  }
});

t.test('secrets reach the worker, and no file', async (t) => {
  const dir = project(t, {
    worker: { command: node('echo.mjs', '{port}'), env: { TOKEN: { fromEnv: 'SECRET' } }, ready: { log: 'token' } },
    load: {
      burst: 1,
      method: 'POST',
      path: '/loans?a=1',
      body: 'ğ',
      headers: { Authorization: { fromEnv: 'SECRET' } },
    },
  });
  const { run } = await exitdrillJson(dir, ['run'], { env: { SECRET: 'hunter2', INHERITED: 'swordfish' } });
  const read = (file) => readFileSync(join(dir, run.dir, file), 'utf8');
  t.match(read('worker.log'), /^\[[\d.]+s\] argv \d+ token \*\*\*$/m);
  t.match(read('worker.log'), 'POST /loans?a=1 *** ğ');
  t.match(read('experiment.yaml'), 'fromEnv: SECRET');
  t.notMatch(readdirSync(join(dir, run.dir)).map(read).join(), /hunter2|swordfish/);
  t.match(await exitdrill(dir, ['run']), { exitCode: 2, stderr: /worker\.env\.TOKEN: the variable SECRET is not set/ });
});

t.test('a crash just after the last answer is still seen', async (t) => {
  t.match(await runReal({ worker: { fixture: { crashAfter: 3 } }, load: { burst: 3 } }), {
    metrics: { answered: 3, restarts: 1 },
  });
});

t.test('faults find their targets beneath a shell', async (t) => {
  const worker = { command: `"${process.execPath}" "${server('echo.mjs')}"; echo "the shell goes on"` };
  const hit = async (target) => {
    const run = await runReal({
      worker,
      supervisor: { restart: { when: 'never' } },
      load: { burst: 1 },
      faults: [{ do: 'kill', target, when: { answered: 1 } }],
    });
    const [{ signal, survivors = [] }] = run.eventsOf('exited');
    return {
      signalled: run.eventsOf('signalled')[0].pids.length,
      signal,
      portKept:
        run
          .eventsOf('surveyed')
          .at(-1)
          .processes.some(({ listening }) => listening) && survivors.length === 1,
    };
  };
  t.same(await hit('main'), { signalled: 1, signal: 'SIGKILL', portKept: true });
  t.same(await hit('listener'), { signalled: 1, signal: null, portKept: false });
  t.same(await hit('tree'), { signalled: 2, signal: 'SIGKILL', portKept: false });
});

t.test('a fault and a pre-stop hook can run commands', async (t) => {
  const base = { worker: { fixture: {} }, load: { burst: 1 } };
  const run = await runReal({
    ...base,
    supervisor: { stop: { preStop: { command: 'echo "hook $EXITDRILL_PID"' } } },
    faults: [
      { do: 'run', command: ['echo', 'a; b'], when: { answered: 1 } },
      { do: 'stop', when: { log: 'a; b' } },
    ],
  });
  t.same(lines(run).slice(1, 4), ['a; b', `hook ${run.eventsOf('spawned')[0].pid}`, 'SIGTERM: draining 0 requests']);
  t.match(await runReal({ ...base, faults: [{ do: 'run', command: 'exit 7', when: { answered: 1 } }] }), {
    verdict: 'inconclusive',
    reason: /code 7/,
  });
});

t.test('a worker that cannot serve gets its own message', async (t) => {
  const attempt = async (t, worker) => {
    const { exitCode, all } = await exitdrill(
      project(t, { worker, supervisor: { restart: { limit: 1 } }, load: { burst: 1 } }),
      ['run'],
    );
    t.notMatch(all, /^\s+at /m, 'no stack trace');
    return `${exitCode} ${unwrapped(all)}`;
  };
  const cases = {
    'missing command': [
      { command: ['no-such-program'] },
      /^2 .*worker\.command: the command "no-such-program" was not found on PATH/,
    ],
    'missing under a shell': [
      { command: 'no-such-program' },
      /^2 .*no-such-program: .*not found.*worker\.command: the command, or a program that it runs, was not found/,
    ],
    'exits at once': [
      { command: "printf '\\033[31mno database'; exit 3" },
      /^1 .*│ no database.*never got ready: it exited \(code 3\) while starting, 2 times/,
    ],
    'wrong port': [
      { command: `PORT=0 exec "${process.execPath}" "${server('echo.mjs')}"`, ready: { timeout: '1s' } },
      /^1 .*listens on port \d+ instead/,
    ],
    'failing probe': [
      { command: node('raw.mjs'), ready: { http: '/teapot', timeout: '1s' } },
      /^1 .*\/teapot answers 418/,
    ],
  };
  for (const [name, [worker, message]] of Object.entries(cases))
    t.test(name, async (t) => {
      const output = await attempt(t, worker);
      if (!skippedAsDisturbed(t, output)) t.match(output, message);
    });
});

t.test("somebody else's server gets no load, and is not taken for the worker", async (t) => {
  let requests = 0;
  const foreign = createServer((_, response) => response.end(`${++requests}`)).listen(0, '127.0.0.1');
  t.teardown(() => foreign.close());
  await once(foreign, 'listening');
  const { port } = foreign.address();
  const settings = { worker: { command: ['sleep', '30'], port }, load: { burst: 1 } };
  t.match(
    await exitdrillJson(project(t, settings), ['run']),
    { exitCode: 2, run: { verdict: 'error', reason: /port \d+ is already in use/ } },
    'before the launch',
  );

  await once(foreign.close(), 'close');
  const history = await execute(experimentOf(settings), {
    world: 'real',
    onEvent: ({ type }) => type === 'spawned' && foreign.listen(port, '127.0.0.1'),
  });
  t.match(history.ending, { reason: 'bad-input', detail: /already in use/ }, 'after it');
  t.equal(requests, 0);
});

t.test('requests that the harness cannot send are not charged to the worker', async (t) => {
  const dir = project(t, { worker: { fixture: { work: '300ms' } }, load: { burst: 400 } });
  const { exitCode, stdout } = await execa(
    'sh',
    ['-c', 'ulimit -n 300; exec "$@"', 'sh', process.execPath, CLI, 'run', '--json'],
    { cwd: dir, reject: false },
  );
  t.equal(exitCode, 3);
  t.match(JSON.parse(stdout).runs[0], { reason: /could not send \d+ requests \(EMFILE\)/, metrics: { dropped: 0 } });
});

t.test('an endless log is cut in the middle', async (t) => {
  const dir = project(t, {
    worker: { command: 'seq 30000; exit 1' },
    supervisor: { restart: { when: 'never' } },
    load: { burst: 1 },
  });
  const { run } = await exitdrillJson(dir, ['run']);
  const history = readLines(join(dir, run.dir, 'history.ndjson'));
  // The exit and the loss each keep up to 400 lines, wherever in the output they are seen.
  const { length } = history.filter(({ type }) => type === 'logged');
  t.ok(length >= 20_200 && length <= 21_000, `${length} lines`);
  t.equal(length + history.reduce((sum, { lines = 0 }) => sum + lines, 0), 30_000, 'and the rest are counted');
  t.equal(run.lastLogLines.at(-1), '30000');
});
