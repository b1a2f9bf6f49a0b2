import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import t from 'tap';
import { whyNotBindable } from '#harness/worlds/os/ports';
import { processTable, psTable } from '#harness/worlds/os/process-table';
import { ProcessTree } from '#harness/worlds/os/process-tree';
import { project, readLines, runDirs, server, spawnExitdrill } from '../support/cli.js';

const alive = (pids) => processTable.rows((pid) => !pids.includes(pid)).map(({ pid }) => pid);

/** There is no event for the exit of a process that is not our child. */
async function survivorsAmong(pids) {
  for (let round = 0; round < 500 && alive(pids).length > 0; round++) await sleep(10);
  return alive(pids);
}

/** Runs the stubborn server, calls `interfere` once it has a request, and checks that nothing is left. */
async function drill(t, { env = {}, ...settings }, interfere) {
  const witness = createServer().listen(0, '127.0.0.1');
  t.teardown(() => witness.close());
  await once(witness, 'listening');
  const worker = {
    command: [process.execPath, server('stubborn.mjs')],
    env: { ...env, WITNESS: witness.address().port },
  };
  const dir = project(t, { worker, load: { burst: 1 }, ...settings });

  const harness = spawnExitdrill(dir, ['run'], { detached: true });
  const { pids, port } = await json((await once(witness, 'connection'))[0]);
  t.same(alive([harness.pid]), [harness.pid], 'a live process is seen');
  interfere?.(harness.pid, pids);
  const { exitCode, signal } = await harness;

  const left = signal ? await survivorsAmong(Object.values(pids)) : alive(Object.values(pids));
  t.same(left, [], 'no process is left');
  t.equal(await whyNotBindable(Number(port)), undefined, 'the port is free');
  const [runDir] = runDirs(dir);
  return {
    exitCode,
    result: JSON.parse(readFileSync(join(runDir, 'result.json'), 'utf8')),
    history: readLines(join(runDir, 'history.ndjson')).filter(({ type }) => type !== 'lagged'),
  };
}

const partial = (ending) => ({ result: { partial: true, ending }, history: [{ type: 'began' }, { type: 'spawned' }] });

t.test('after a pass', async (t) => t.match(await drill(t, { env: { ANSWER: 1 } }), { exitCode: 0 }));

t.test('after a failure, with a worker that ignores its stop signal', async (t) => {
  const settings = {
    supervisor: { stop: { grace: '100ms' } },
    faults: [{ do: 'stop', when: { inFlight: 1 }, after: '200ms' }],
    expect: { dropped: 0 },
  };
  t.match(await drill(t, settings), { result: { missed: [{ key: 'expect.dropped' }], metrics: { graceKills: 1 } } });
});

t.test('at the deadline, with a frozen worker', async (t) => {
  const settings = {
    deadline: '1.5s',
    faults: [{ do: 'freeze', for: '1m', target: 'tree', when: { inFlight: 1 }, after: '200ms' }],
  };
  t.match(await drill(t, settings), { exitCode: 3, ...partial('deadline') });
});

t.test('after Ctrl-C', async (t) =>
  t.match(await drill(t, {}, (pid) => process.kill(-pid, 'SIGINT')), { exitCode: 130, ...partial('interrupted') }),
);

t.test('after SIGTERM', async (t) =>
  t.match(await drill(t, {}, (pid) => process.kill(pid, 'SIGTERM')), { exitCode: 143, ...partial('interrupted') }),
);

t.test('after SIGKILL of the harness', async (t) =>
  t.match(await drill(t, {}, (pid) => process.kill(pid, 'SIGKILL')), partial('cut-off')),
);

t.test('after SIGKILL of its process group', async (t) =>
  t.match(await drill(t, {}, (pid) => process.kill(-pid, 'SIGKILL')), partial('cut-off')),
);

t.test('after SIGKILL of the keeper', async (t) => {
  t.match(await drill(t, {}, (_, { keeper }) => process.kill(keeper, 'SIGKILL')), {
    exitCode: 4,
    ...partial('harness-error'),
  });
});

for (const [name, table] of Object.entries({ 'this platform': processTable, 'ps alone': psTable })) {
  t.test(`with ${name}, a process tree holds its descendants and no foreign process`, async (t) => {
    const start = (script) => execa('sh', ['-c', script], { detached: true, reject: false });
    const [ours, foreign] = [start('sleep 60 & echo $!; wait'), start('exec sleep 60')];
    t.teardown(() => foreign.kill());
    const child = Number((await once(ours.stdout, 'data'))[0]);

    const tree = new ProcessTree('EXITDRILL_RUN_test', [], table);
    tree.adopt(ours.pid, 1);
    t.same(
      tree
        .members()
        .map(({ pid }) => pid)
        .sort(),
      [ours.pid, child].sort(),
    );
    t.ok(table.rssKiB(ours.pid) > 0);
    await tree.killAll();
    t.same(alive([ours.pid, child, foreign.pid]), [foreign.pid]);
  });
}

t.test('a pid that now belongs to another process is not ours', async (t) => {
  const foreign = execa('sleep', ['60'], { reject: false });
  t.teardown(() => foreign.kill());
  const [row] = processTable.rows((pid) => pid !== foreign.pid);
  const membersKnowing = (started) =>
    new ProcessTree('EXITDRILL_RUN_test', [{ ...row, started, generation: 1, owner: 1 }]).members();
  t.equal(membersKnowing(row.started).length, 1);
  t.same(membersKnowing(row.started - 1), []);
});
