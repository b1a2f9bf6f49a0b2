import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { processTable } from '#harness/worlds/os/process-table';
import { codes, exitdrill, exitdrillJson, project, readLines, server, skippedAsDisturbed } from '../support/cli.js';

const SPOOL = {
  kind: 'jobs',
  worker: { command: ['sh', server('spool-worker.sh')], ready: { log: 'is up' } },
  enqueue: { command: 'cd {dir} && touch a.todo b.todo ç.todo d.todo', items: ['a', 'b', 'ç', 'd'] },
  deadline: '5s',
};
const LISTENER = [
  process.execPath,
  '-e',
  "require('net').createServer().listen(process.env.PORT, () => console.log('up', process.pid))",
];

async function drill(t, change) {
  const dir = project(t, { ...SPOOL, ...change });
  const { run, exitCode, document } = await exitdrillJson(dir, ['run', 'x']);
  return {
    ...run,
    exitCode,
    document,
    dir,
    read: (file) => readFileSync(join(dir, run.dir, file), 'utf8'),
    lines: (file) => readLines(join(dir, run.dir, file)),
  };
}

t.test('a worker in any language: a fault hits one replica, and its item is named', async (t) => {
  const run = await drill(t, {
    worker: { ...SPOOL.worker, replicas: 2 },
    faults: [{ do: 'kill', target: 'tree', replica: 2, when: { started: 2 } }],
  });
  if (skippedAsDisturbed(t, run.reason)) return;
  t.match(run.metrics, { items: 4, completed: 3, stuck: 1, restarts: 1 });
  t.same(codes(run), ['item-stuck']);
  t.match(run.findings[0].message, /^Item [ab] was started, and not done by the deadline.* SIGKILL went to worker 2/);
  t.same(
    run.lines('history.ndjson').flatMap(({ type, replica = 1 }) => (type === 'spawned' ? replica : [])),
    [1, 2, 2],
  );
  t.match(run.lines('losses.ndjson'), [{ outcome: 'stuck', donesMs: { length: 0 } }]);
  t.same((await exitdrillJson(run.dir, ['report'])).run.metrics, run.metrics);
});

t.test('services get a port of their own, and nothing of the run is left', async (t) => {
  const run = await drill(t, {
    services: { broker: { command: LISTENER, ready: { log: 'up' } } },
    enqueue: { ...SPOOL.enqueue, start: 'before-workers' },
    inspect: {
      command: 'echo "in $EXITDRILL_DIR" >&2; echo "{\\"metrics\\": {\\"gap\\": $((BROKER_PORT - {broker.port}))}}"',
    },
  });
  t.match(run, { verdict: 'pass', metrics: { completed: 4, 'inspected.gap': 0 } });
  const log = run.read('worker.log');
  const brokerPid = Number(/\] up (\d+)/.exec(log)[1]);
  t.same(
    processTable.rows((pid) => pid !== brokerPid),
    [],
  );
  t.notOk(existsSync(/\] in (.+)/.exec(log)[1]));
});

t.test('a missing program is a visible skip that names the package', async (t) => {
  const dir = project(t, { ...SPOOL, services: { broker: { command: ['no-such-broker'], package: 'broker-pkg' } } });
  t.match(await exitdrill(dir, ['run']), {
    exitCode: 3,
    stdout: /SKIPPED.*no-such-broker is not installed\.\s+Install\s+the\s+package\s+broker-pkg/s,
  });
});

t.test('a helper that fails is bad input, with its key and its last words', async (t) => {
  for (const [change, reason, lastLogLines] of [
    [
      { services: { broker: { command: 'echo no disk; exit 3' } } },
      'services.broker: its command ended with code 3',
      ['no disk'],
    ],
    [{ enqueue: { command: 'echo refused; exit 1' } }, 'enqueue: its command ended with code 1', ['refused']],
    [{ inspect: { command: 'echo all fine; echo looked >&2' } }, 'inspect: its output is not JSON', ['looked']],
    [
      { inspect: { command: 'echo \'{"faild": []}\'; echo looked >&2' } },
      /inspect: its output does not fit.*faild/,
      ['looked'],
    ],
  ]) {
    const run = await drill(t, change);
    t.match(run, { exitCode: 2, reason });
    t.strictSame(run.lastLogLines, lastLogLines);
  }
});

t.test('the effects file is read as people write it, or the cause is named', async (t) => {
  const writing = (script) =>
    drill(t, { worker: { command: ['sleep', '60'] }, enqueue: { command: script, items: 1 }, deadline: '1s' });
  t.match(await writing('printf "\\357\\273\\277START\\t1\\r\\n\\n  done  1 \\r\\n" >> "$EXITDRILL_EFFECTS"'), {
    verdict: 'pass',
    metrics: { completed: 1 },
  });
  for (const [script, reason] of [
    ['echo finished 1 >> "$EXITDRILL_EFFECTS"', 'it has the line "finished 1"'],
    ['printf "done 1" >> "$EXITDRILL_EFFECTS"', '"done 1" has no line end'],
  ]) {
    t.match(await writing(script), { exitCode: 3, reason });
  }
});
