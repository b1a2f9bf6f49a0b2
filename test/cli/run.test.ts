import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exitCodeOf } from '#harness/cli/exit-codes';
import { exitdrill, exitdrillJson, project, ROOT, readLines, runDirs, unwrapped } from '../support/cli.js';

const PASSING = 'worker: { fixture: { work: 50ms } }\nload: { burst: 2 }\n';

t.test('what a run prints and stores', async (t) => {
  const dir = t.testdir();
  const { exitCode, stdout } = await exitdrill(dir, ['run', '--sim', 'graceful-50ms', 'abrupt']);
  t.equal(exitCode, 0);
  t.matchSnapshot(stdout.replace(/results\/runs\/\S+/g, 'results/runs/…'));
  const [runDir] = runDirs(dir);
  t.same(readdirSync(runDir), ['experiment.yaml', 'history.ndjson', 'losses.ndjson', 'result.json', 'worker.log']);
  t.match(readLines(join(runDir, 'losses.ndjson'))[5], {
    id: 6,
    outcome: 'dropped',
    cause: 'closed',
    stage: 'read',
    generation: 1,
    fellTo: 'grace-kill',
  });
  t.notOk(existsSync(join(dir, 'results/baselines')), 'run writes no baseline');
});

t.test('--json gives one document, after errors too', async (t) => {
  const dir = project(t, `${PASSING}expect: { answered: 3 }`);
  t.match(await exitdrillJson(dir, ['run', '--sim']), {
    exitCode: 1,
    document: { version: 1, verdict: 'fail', runs: [{ name: 'x', missed: [{ key: 'expect.answered', line: 3 }] }] },
  });
  t.match(await exitdrillJson(dir, ['run', 'graceful-5ms']), {
    exitCode: 2,
    document: { verdict: 'error', reason: /Did you mean "graceful-50ms"/ },
  });
  t.match(await exitdrillJson(dir, ['run', '--repeat', '0']), {
    exitCode: 2,
    document: { verdict: 'error', runs: [] },
  });
});

t.test('a bad file is refused before anything starts', async (t) => {
  const dir = t.testdir({ experiments: { 'a.yaml': PASSING, 'b.yaml': `${PASSING}oops: 1` } });
  t.match(await exitdrill(dir, ['run', 'b']), {
    exitCode: 2,
    stderr: /^error: experiments\/b\.yaml:3: oops: is an unknown key/,
  });
  t.notOk(existsSync(join(dir, 'results')));
  t.match(await exitdrill(dir, ['validate', 'a']), { exitCode: 0, stdout: '1 experiment is valid.' });
  t.match((await exitdrillJson(dir, ['list'])).document.experiments, [
    { name: 'a', valid: true },
    { name: 'b', valid: false },
    { shipped: true },
  ]);
});

t.test('names', async (t) => {
  const dir = t.testdir({
    experiments: { 'abrupt.yaml': PASSING, one: { 'twin.yaml': PASSING }, two: { 'twin.yml': PASSING } },
    empty: {},
  });
  t.match(
    await exitdrillJson(dir, ['run', '--sim', 'abrupt']),
    { run: { metrics: { sent: 2 }, baseline: { state: 'missing' } } },
    'yours come first',
  );
  t.match(await exitdrill(dir, ['run', 'twin']), { exitCode: 2, stderr: /has the same name as/ });
  t.match(await exitdrill(join(dir, 'empty'), ['run', '--allow-inconclusive']), { exitCode: 3, stderr: /Nothing ran/ });
});

t.test('exit codes keep their precedence', async (t) => {
  const runs = [
    { verdict: 'error', reasonCode: 'harness-error' },
    { verdict: 'error', reasonCode: 'bad-input' },
    { verdict: 'fail' },
    { verdict: 'inconclusive' },
    { verdict: 'pass' },
    { verdict: 'skipped' },
  ];
  t.same(
    runs.map((_, index) => exitCodeOf(runs.slice(index).reverse())),
    [4, 2, 1, 3, 0, 3],
  );
  t.equal(exitCodeOf(runs.slice(3), true), 0);
});

t.test('init writes an experiment that passes, and overwrites nothing', async (t) => {
  const dir = t.testdir();
  await exitdrill(dir, ['init']);
  t.equal((await exitdrill(dir, ['run', '--sim', 'deploy'])).exitCode, 0);
  t.match(await exitdrill(dir, ['init']), { exitCode: 2, stderr: /already exists/ });
});

t.test('explain', async (t) => {
  t.match(await exitdrill(ROOT, ['explain', 'in-flight-lost']), { exitCode: 0, stdout: /Python/ });
  t.match(await exitdrill(ROOT, ['explain', 'inflight-lost']), {
    exitCode: 2,
    stderr: /Did you mean "in-flight-lost"/,
  });
});

t.test('accept, then a regression', async (t) => {
  const dir = project(t, PASSING);
  const file = join(dir, 'results/baselines/x.json');
  t.equal((await exitdrill(dir, ['run', '--sim', '--require-baseline'])).exitCode, 1);
  t.match(await exitdrill(dir, ['accept', '--sim']), { exitCode: 0, stdout: /accepted/ });
  const text = readFileSync(file, 'utf8');
  t.match(await exitdrill(dir, ['accept', '--sim']), { stdout: /unchanged/ });
  t.equal(readFileSync(file, 'utf8'), text);
  t.equal((await exitdrill(dir, ['run', '--sim', '--require-baseline'])).exitCode, 0);

  const crashing = await exitdrill(dir, ['run', '--sim', '--set', 'worker.fixture.crashAfter=1']);
  t.match(
    unwrapped(crashing.stdout),
    /worse answered 2 → 1 .*other settings \(worker\.fixture\.crashAfter was not set, is now 1\).*FAIL/,
  );

  writeFileSync(join(dir, 'experiments/x.yaml'), `${PASSING}deadline: 10ms`);
  t.match(
    await exitdrill(dir, ['accept', '--sim']),
    { exitCode: 3, stdout: /not accepted/ },
    'a partial run is refused',
  );
  t.equal(readFileSync(file, 'utf8'), text);

  writeFileSync(file, `<<<<<<< HEAD\n${text}`);
  t.match(await exitdrill(dir, ['run', '--sim']), {
    exitCode: 2,
    stderr: /x\.json: has the marker of a merge conflict on line 1/,
  });
});
