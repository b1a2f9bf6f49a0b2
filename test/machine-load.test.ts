/** What may skip a test, and how many skips a run may have. */
import { execa } from 'execa';
import t from 'tap';
import { ROOT } from './support/cli.js';
import { loadBetween, readMachine } from './support/machine-load.js';

const reading = (busyMs, ownMs = [], stealMs = 0) => ({ busyMs, stealMs, ownMs: new Map(ownMs) });

t.test("only the work of other programs is load, and not the test's own", async (t) => {
  const before = reading(1000, [
    [1, 100],
    [2, 700],
  ]);
  t.match(loadBetween(before, reading(1900, [[1, 150]])), 'other programs used 850 ms');
  const newChild = [
    [1, 150],
    [3, 800],
  ];
  t.equal(loadBetween(before, reading(1900, newChild)), undefined, 'whichever of its processes come and go');
  t.match(loadBetween(before, reading(1000, [], 80)), 'the hypervisor took 80 ms');
});

t.test("a grandchild is the test's own, and the test's parent is not", async (t) => {
  const shell = execa('sh', ['-c', 'exec 3<&0; cat <&3 & echo $!; wait']);
  const grandchild = Number(await new Promise((resolve) => shell.stdout.once('data', resolve)));
  const { ownMs } = readMachine();
  shell.stdin.end();
  await shell;
  t.same([ownMs.has(grandchild), ownMs.has(process.ppid)], [true, false]);
});

t.test('a run with more than three skips for load fails, and so does a run of nothing', async (t) => {
  const skips = (count) => `console.log('ok 1 - needs a calm machine # SKIP busy\\n'.repeat(${count}))`;
  const cwd = t.testdir({ test: { 'three.ts': skips(3), 'one.ts': skips(1), 'fails.ts': 'process.exitCode = 1' } });
  const run = (...files) => execa(process.execPath, [`${ROOT}dist/scripts/test.js`, ...files], { cwd, reject: false });
  t.equal((await run('test/three.ts')).exitCode, 0);
  t.match(await run('test/three.ts', 'test/one.ts'), { exitCode: 1, stdout: '4 tests were skipped' });
  t.equal((await run('test/fails.ts')).exitCode, 1);
  t.equal((await run()).exitCode, 1);
});
