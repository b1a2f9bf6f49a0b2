import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { CLI, exitdrill, exitdrillJson, runDirs, unwrapped } from '../support/cli.js';
import { MIXED, SHORT_GRACE, suiteOf } from '../support/suite.js';

const night = (id) => ({ env: { CI_PIPELINE_ID: String(id), CI_COMMIT_SHA: `commit${id}` } });
const run = (dir, args = [], options = {}) => exitdrillJson(dir, ['run', '--sim', ...args], options);
const report = (dir, args = [], options = {}) =>
  exitdrillJson(dir, ['report', 'results/runs', '--allow-inconclusive', ...args], options);
const read = (dir, file) => readFileSync(join(dir, file), 'utf8');

t.test('a pipeline that stored nothing is not judged on the cache', async (t) => {
  const dir = suiteOf(t, { a: {} });
  await run(dir, [], night(1));
  t.match(await report(dir, ['--junit', 'j.xml', '--markdown', 's.md'], night(2)), {
    exitCode: 3,
    document: { reasonCode: 'nothing-ran', pipeline: '2', commit: 'commit2', runs: { length: 0 } },
  });
  t.match(read(dir, 'j.xml'), /errors="1".*name="pipeline" value="2"/s);
  for (const file of ['s.md', 'results/report.html']) t.match(read(dir, file), 'pipeline 2, commit commit2');
  t.equal((await exitdrill(dir, ['report', 'a'], night(2))).exitCode, 3);
  t.match(await report(dir, ['--pipeline', '1'], night(2)), { exitCode: 0, document: { commit: 'commit1' } });
  t.match(await report(dir, [], { env: { GITHUB_SHA: 'later' } }), {
    exitCode: 3,
    document: { reason: 'of commit commit1' },
  });
});

t.test('a world stays missing until it is dropped by name', async (t) => {
  const dir = suiteOf(t, { a: { worker: { command: ['no-such-program'] } }, b: {} });
  await exitdrill(dir, ['run', 'a'], night(1));
  for (const id of [2, 3]) await run(dir, ['b'], night(id));
  t.match(await report(dir, [], night(3)), { exitCode: 3, document: { reason: 'the real world has no run' } });
  t.equal((await report(dir, ['--worlds', 'simulated'], night(3))).exitCode, 0);
  rmSync(runDirs(dir)[0], { recursive: true });
  t.equal((await report(dir, ['--worlds', 'real,simulated'], night(3))).exitCode, 3);
});

t.test('a suite that lacks runs names them, and pruned repeats are not missing', async (t) => {
  const dir = suiteOf(t, { a: {}, b: {} });
  await run(dir);
  await run(dir, ['--repeat', '3']);
  const last = runDirs(dir).slice(-3);
  for (const [index, folder] of last.entries()) renameSync(folder, join(dir, `aside${index}`));
  t.match(await report(dir), { exitCode: 3, document: { reasonCode: 'runs-missing', reason: 'lacks b (3 of 3)' } });
  for (const [index, folder] of last.entries()) renameSync(join(dir, `aside${index}`), folder);
  mkdirSync(join(dir, 'results/runs/.pruned-left/inner'), { recursive: true });
  await exitdrill(dir, ['prune', '--keep', '1']);
  t.equal(runDirs(dir).length, 2);
  t.equal((await report(dir)).exitCode, 0);
});

t.test('overrides and sweeps do not mend an experiment, and a renamed one is history', async (t) => {
  const dir = suiteOf(t, { b: MIXED.bad });
  await run(dir, ['--repeat', '2']);
  await run(dir, ['--set', 'supervisor.stop.grace=1s', '--set', 'load.headers.X-Key=hunter2']);
  await exitdrill(dir, ['sweep', 'b', '--sim', '--vary', 'supervisor.stop.grace=1s,2s']);
  const { exitCode, stdout } = await exitdrill(dir, ['report', 'results/runs']);
  t.equal(exitCode, 1);
  t.match(unwrapped(stdout), 'b supervisor.stop.grace=1s load.headers.X-Key=[hidden #');
  t.notMatch(stdout, /Passing again|hunter2/);
  t.match(await exitdrillJson(dir, ['report', 'b']), { exitCode: 1, document: { runs: { length: 2 } } });

  writeFileSync(join(dir, 'experiments/c.yaml'), read(dir, 'experiments/b.yaml').replace('50ms', '1s'));
  rmSync(join(dir, 'experiments/b.yaml'));
  await run(dir);
  t.match(await report(dir), { exitCode: 0, document: { runs: { length: 1 } } });
});

t.test("damage to an old night is a notice, and to tonight's runs a gap", async (t) => {
  const dir = suiteOf(t, { a: {}, b: {} });
  await run(dir, [], night(1));
  writeFileSync(join(runDirs(dir)[1], 'result.json'), '');
  const { run: tonight } = await run(dir, [], night(2));
  t.match(await exitdrill(dir, ['prune', '--keep', '5']), { exitCode: 0, stderr: 'is not valid JSON' });
  t.match(await report(dir, [], night(2)), { exitCode: 0, document: { notes: ['cannot be read'] } });
  for (const file of ['history.ndjson', 'result.json']) {
    writeFileSync(join(dir, tonight.dir, file), 'oops\noops\n');
    t.match(await report(dir, [], night(2)), { exitCode: 3, document: { reason: 'cannot be read' } }, file);
  }
});

t.test('--strict, on run and on runs that were stored without it', async (t) => {
  const dir = suiteOf(t, { a: {}, b: {} });
  await run(dir);
  t.equal((await report(dir, ['--strict'])).exitCode, 1, 'no baseline');
  await exitdrill(dir, ['accept', '--sim']);
  t.equal((await run(dir, ['--strict'])).exitCode, 0);
  t.equal((await report(dir, ['--strict'])).exitCode, 0);
  await run(dir, ['a'], night(1));
  t.match(await report(dir, ['--strict'], night(1)), { exitCode: 3, document: { reason: 'no run of b' } });

  rmSync(join(dir, 'experiments/b.yaml'));
  const orphan = { exitCode: 1, document: { reasonCode: 'orphan-baseline' } };
  t.match(await run(dir, ['--strict'], night(2)), orphan);
  t.match(await report(dir, [], night(2)), orphan);
  t.equal((await run(dir, ['a', '--strict', ...SHORT_GRACE])).document.gaps.length, 0);
});

t.test('a missing program fails under --strict', async (t) => {
  const dir = suiteOf(t, { a: { worker: { command: ['no-such-program'], requires: { 'no-such-program': 'apt' } } } });
  t.match(await exitdrillJson(dir, ['run']), { exitCode: 3, run: { verdict: 'skipped' } });
  for (const command of ['report', 'run'])
    t.match(await exitdrillJson(dir, [command, '--strict']), {
      exitCode: 1,
      document: { reasonCode: 'missing-program' },
    });
});

t.test('an unusable results folder is bad input, and output that is lost is a failure', async (t) => {
  const dir = suiteOf(t, { a: {} });
  for (const command of [
    ['run', '--sim'],
    ['accept', '--sim'],
    ['report'],
    ['prune', '--keep', '1'],
    ['diff', 'a', 'a'],
  ])
    t.match(await exitdrill(dir, [...command, '--results', 'experiments/a.yaml']), {
      exitCode: 2,
      stderr: 'is not a folder',
    });
  if (!existsSync('/dev/full')) return t.pass('needs /dev/full', { skip: true });
  const full = openSync('/dev/full', 'w');
  t.teardown(() => closeSync(full));
  const { status } = spawnSync(process.execPath, [CLI, 'run', '--sim', '--json'], {
    cwd: dir,
    stdio: ['ignore', full, 'ignore'],
  });
  t.equal(status, 4);
});

t.test('under --strict, neither a sweep nor, with --worlds, an override stands in for a run', async (t) => {
  const dir = suiteOf(t, { a: {}, b: {} });
  const strict = async (id, ...args) => exitdrillJson(dir, ['report', '--strict', ...args], night(id));
  const sweep = (id) => exitdrill(dir, ['sweep', 'b', '--sim', '--vary', 'load.burst=6'], night(id));
  await sweep(1);
  t.match(await strict(1, 'b'), { exitCode: 3, document: { reason: 'b has only runs of a sweep' } });

  await exitdrill(dir, ['accept', '--sim']);
  await run(dir, ['--set', 'expect='], night(2));
  t.equal((await strict(2)).exitCode, 0, 'a job that always has overrides');
  t.match(await strict(2, '--worlds', 'simulated'), { exitCode: 3, document: { reason: 'world has no run without' } });
  await run(dir, ['a'], night(2));
  t.match(await strict(2, '--worlds', 'simulated'), { exitCode: 3, document: { reason: 'no run of b without' } });

  await run(dir, [], night(3));
  await sweep(4);
  t.match(await strict(4, 'b'), { exitCode: 3, document: { reason: 'pipeline 4 has no `run` of b without' } });
});
