import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { execute } from '#harness/commands/run/worlds';
import { daemonAdvice, processNotices } from '#harness/kinds/shared/process/notices';
import { HAS_PROC, readStat } from '#harness/worlds/os/proc';
import { processTable } from '#harness/worlds/os/process-table';
import { server } from '../support/cli.js';
import { experimentOf, playAndJudge } from '../support/experiment.js';
import { needs } from '../support/programs.js';

if (!HAS_PROC) t.plan(0, 'the markers are read from /proc');

const pidsIn = (file) => readFileSync(file, 'utf8').trim().split('\n').map(Number);
const alive = (file) => processTable.rows((pid) => !pidsIn(file).includes(pid)).map(({ pid }) => pid);
const daemon = (pidFile) => ['python3', server('daemon.py'), pidFile];
const once = { supervisor: { restart: { when: 'never' } }, load: { burst: 1 } };
const runReal = (settings) => playAndJudge(settings, 'real');

t.test('nginx as a daemon is killed, and the user is told', needs('nginx'), async (t) => {
  const cwd = t.testdir();
  writeFileSync(join(cwd, 'start.sh'), readFileSync(server('nginx.sh'), 'utf8').replace('daemon off;', ''));
  const { history } = await runReal({ ...once, worker: { command: ['sh', 'start.sh'], cwd } });
  t.match(daemonAdvice(history), /left nginx running.*Run it in the foreground/);
  t.strictSame(alive(join(cwd, 'nginx.pid')), []);
});

t.test('the advice stands when the supervisor kills the daemon, and is not given for a crash', async (t) => {
  const supervisor = { restart: { when: 'never' }, survivors: 'kill' };
  const adviceFor = async (command) =>
    daemonAdvice((await runReal({ supervisor, worker: { command }, load: { burst: 1 } })).history);
  t.match(await adviceFor('sleep 60 &'), /Run it in the foreground/);
  t.equal(await adviceFor('sleep 60 & exit 1'), undefined);
});

t.test('a service that becomes a daemon is refused, and killed', needs('redis-server'), async (t) => {
  const dir = t.testdir();
  const command = `redis-server --port {port} --bind 127.0.0.1 --dir {dir} --daemonize yes --pidfile ${dir}/pid; until [ -s ${dir}/pid ]; do sleep 0.01; done`;
  const run = await runReal({
    kind: 'jobs',
    services: { redis: { command } },
    worker: { command: ['sleep', '60'] },
    enqueue: { command: ['true'], items: 1 },
    deadline: '5s',
  });
  t.match(run.reason, /services\.redis: .*must stay in the foreground/);
  t.strictSame(alive(join(dir, 'pid')), []);
});

t.test("a run kills its own daemon, also without its keeper, and spares another run's", needs('python3'), async (t) => {
  const dir = t.testdir();
  const start = (name) => {
    const stop = new AbortController();
    const experiment = experimentOf({
      worker: { command: `python3 "${server('daemon.py')}" ${name}; echo "keeper $PPID"; exec sleep 60`, cwd: dir },
      load: { burst: 1 },
    });
    return new Promise((resolve) => {
      const onEvent = ({ line }) =>
        line?.startsWith('keeper') && resolve({ keeperPid: Number(line.slice(7)), stop, ended });
      const ended = execute(experiment, { world: 'real', signal: stop.signal, onEvent });
    });
  };
  const [a, b] = await Promise.all([start('a'), start('b')]);
  t.equal(readStat(`${a.keeperPid}`).field(4), `${process.pid}`, 'the keeper is our child');
  process.kill(a.keeperPid, 'SIGKILL');
  await a.ended;
  t.strictSame(alive(join(dir, 'a')), []);
  t.strictSame(alive(join(dir, 'b')), pidsIn(join(dir, 'b')));
  b.stop.abort();
  await b.ended;
  t.strictSame(alive(join(dir, 'b')), []);
});

t.test('what a helper command leaves running is killed, with a notice', needs('python3'), async (t) => {
  const pidFile = join(t.testdir(), 'pid');
  const { history } = await runReal({
    worker: { fixture: {} },
    load: { burst: 1 },
    faults: [
      { do: 'run', command: ['true'], when: { answered: 1 }, after: '2s' },
      { do: 'run', command: daemon(pidFile), when: { answered: 1 } },
      { do: 'run', command: 'sleep 0.1 &', when: { answered: 1 } },
    ],
  });
  t.strictSame(processNotices(history), [
    'the command of faults[1] left sleep running, which exitdrill killed at the end of the run',
  ]);
  t.ok(existsSync(pidFile));
  t.strictSame(alive(pidFile), []);
});
