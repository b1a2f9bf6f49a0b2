import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exitdrill, exitdrillJson, runDirs, unwrapped } from '../support/cli.js';
import { MIXED, SHORT_GRACE, suiteOf } from '../support/suite.js';

const verdicts = ({ runs }) => Object.fromEntries(runs.map(({ name, verdict }) => [name, verdict]));

t.test('report judges a stored history again, as it was judged then', async (t) => {
  const dir = suiteOf(t, { x: {} });
  await exitdrill(dir, ['accept', '--sim']);
  const { run } = await exitdrillJson(dir, ['run', '--sim', ...SHORT_GRACE]);
  rmSync(join(dir, 'experiments'), { recursive: true });
  rmSync(join(dir, 'results/baselines'), { recursive: true });
  const again = await exitdrillJson(dir, ['report']);
  t.same([again.exitCode, again.run], [1, run]);

  const historyFile = join(dir, run.dir, 'history.ndjson');
  const history = readFileSync(historyFile, 'utf8');
  const reportWith = (text) => {
    writeFileSync(historyFile, text);
    return exitdrillJson(dir, ['report', run.dir]);
  };
  t.match(
    (await reportWith(history.replace('"closed"', '"reset"'))).run.causes,
    { closed: 5, reset: 1 },
    'the history decides',
  );
  t.same((await reportWith(`\uFEFF${history.replaceAll('\n', '\r\n')}`)).run, run, 'as Windows saves it');
  t.match(await reportWith(history.slice(0, history.lastIndexOf('"dropped"'))), {
    exitCode: 3,
    run: { verdict: 'inconclusive', partial: true, ending: 'cut-off', metrics: { dropped: 5 } },
  });
  t.match(await reportWith(history.replace('"spawned"', 'oops')), {
    exitCode: 2,
    document: { reason: 'history.ndjson:2: is not an event' },
  });
  t.match(await reportWith(history.replace('"version":2', '"version":3')), {
    exitCode: 2,
    document: { reason: 'Upgrade exitdrill' },
  });
  rmSync(join(dir, run.dir, 'result.json'));
  t.match((await reportWith(history)).run, { name: 'x', world: 'simulated', verdict: 'fail' }, 'without its result');
});

t.test('shards split a suite evenly, and report merges them or says what is wrong', async (t) => {
  const dir = suiteOf(t, { a: {}, b: {}, c: {}, d: {}, e: {} });
  const shard = async (part, results, env) =>
    Object.keys(
      verdicts((await exitdrillJson(dir, ['run', '--sim', '--shard', part, '--results', results], { env })).document),
    );
  t.same(
    [await shard('1/3', 's1'), await shard('2/3', 's2'), await shard('3/3', 's3'), await shard('2/3', 'again')],
    [['a', 'd'], ['b', 'e'], ['c'], ['b', 'e']],
  );

  const merged = async (...args) => {
    const { exitCode, document } = await exitdrillJson(dir, ['report', ...args]);
    return [exitCode, document.runs.length, document.reason];
  };
  t.same(await merged('s1', 's2', 's3'), [0, 5, undefined]);
  t.same(await merged('s1', 's3', '--allow-inconclusive'), [3, 3, 'shard 2/3 is missing in the simulated world']);
  t.same(await merged('s1', 's2', 's3', 'again'), [0, 5, undefined], 'a retried shard');
  cpSync(join(dir, 's3'), join(dir, 'copy'), { recursive: true });
  t.same(await merged('s1', 's2', 's3', 'copy'), [3, 5, 'shard 3/3 is doubled in the simulated world']);

  await shard('1/3', 'tonight', { GITHUB_RUN_ID: '2' });
  t.same(
    await merged('s1', 's2', 's3', 'tonight'),
    [3, 2, 'shards 2/3 and 3/3 are missing in the simulated world'],
    'last night does not stand in',
  );
  rmSync(join(dir, (await exitdrillJson(dir, ['report', 's1'])).run.dir), { recursive: true });
  t.same(await merged('s1', 's2', 's3'), [3, 4, 'shard 1/3 has only 1 of its 2 simulated runs, and lacks a']);
  for (const [part, code] of [
    ['0/3', 2],
    ['4/3', 2],
    ['6/6', 3],
  ])
    t.equal((await exitdrill(dir, ['run', '--sim', '--shard', part])).exitCode, code, part);
});

t.test('a broken experiment stops no other, and is still there in the report', async (t) => {
  const dir = suiteOf(t, {
    ...MIXED,
    broken: 'worker: {fixture: {}}\nload: {brust: 1}\n',
    real: { worker: { command: ['true'] } },
  });
  const expected = { good: 'pass', bad: 'fail', idle: 'inconclusive', broken: 'error', real: 'skipped' };
  const ran = await exitdrillJson(dir, ['run', '--sim']);
  t.same([ran.exitCode, verdicts(ran.document)], [2, expected]);
  t.match(ran.stderr, 'broken.yaml:2: load.brust: is an unknown key');
  const reported = await exitdrillJson(dir, ['report']);
  t.same([reported.exitCode, verdicts(reported.document)], [2, expected]);
  t.same(
    verdicts((await exitdrillJson(dir, ['run', '--sim', 'good', 'real'])).document),
    { good: 'pass', real: 'error' },
    'asked for by name',
  );
});

t.test('several nights name the first bad run and its commit, and old ones can be pruned', async (t) => {
  const dir = suiteOf(t, { x: {} });
  const file = join(dir, 'experiments/x.yaml');
  const good = readFileSync(file, 'utf8');
  const shortGrace = good.replace('500ms', '50ms');
  const night = (commit, text = good) => {
    writeFileSync(file, text);
    return exitdrill(dir, ['run', '--sim'], { env: { GITHUB_SHA: commit } });
  };
  await night('aaa', shortGrace);
  await night('bbb');
  await night('ccc', good.replace('inFlight: 6', 'inFlight: 99'));
  await night('ddd', shortGrace);
  await night('eee', shortGrace);
  t.match(await exitdrillJson(dir, ['report', 'results']), {
    exitCode: 1,
    document: { firstBad: [{ name: 'x', commit: 'ddd' }] },
  });
  await night('fff');
  const { exitCode, stdout } = await exitdrill(dir, ['report']);
  t.equal(exitCode, 0);
  t.match(
    unwrapped(stdout),
    /First bad run: .*commit ddd\. Last good one before it: .*commit bbb\. Passing again since .*commit fff/,
  );

  const before = runDirs(dir);
  renameSync(before[0], join(dir, 'results/runs/mine'));
  t.equal((await exitdrill(dir, ['prune', '--keep', '2'])).stdout, 'Removed 3 runs, and kept 3.');
  t.same(runDirs(dir), [...before.slice(-2), join(dir, 'results/runs/mine')]);
  t.ok(existsSync(join(dir, 'results/report.html')));
});

t.test('diff compares any two stored runs', async (t) => {
  const dir = suiteOf(t, MIXED);
  await exitdrill(dir, ['run', '--sim']);
  const { exitCode, document } = await exitdrillJson(dir, ['diff', 'good', 'bad']);
  t.equal(exitCode, 0);
  t.same(document.diff.settings, [{ key: 'supervisor.stop.grace', a: '500ms', b: '50ms' }]);
  t.same(document.diff.metrics[1], { metric: 'dropped', a: 0, b: 6, direction: 'worse' });
  t.same(document.diff.findings, { gone: [], new: ['grace-too-short'] });
  t.match((await exitdrill(dir, ['diff', 'bad', 'good'])).stdout, /answered +0 +6 +better/);
  t.match(await exitdrill(dir, ['diff', 'god', 'bad']), { exitCode: 2, stderr: 'Did you mean "good"?' });
  t.match(await exitdrill(dir, ['diff', 'results', 'bad']), { exitCode: 2, stderr: 'holds 3 runs' });
});
