import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exitdrill, exitdrillJson } from '../support/cli.js';
import { suiteOf } from '../support/suite.js';

const pipeline = (id) => ({ env: { CI_PIPELINE_ID: String(id), CI_COMMIT_SHA: 'abc' } });
const report = (dir, args, id = 1) => exitdrillJson(dir, ['report', ...args], pipeline(id));

/** Runs experiment b so that it passes with a grace of 500ms, and fails with 50ms. */
function runWithGrace(dir, grace, args = []) {
  const file = join(dir, 'experiments/b.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/grace: \w+/, `grace: ${grace}`));
  return exitdrill(dir, ['run', '--sim', ...args], pipeline(1));
}

t.test("a project's failure is replaced by its retry in another checkout, and not by another project", async (t) => {
  const dir = suiteOf(t, { b: {} });
  const job = (checkout, project, grace) => {
    const cwd = join(dir, checkout, project);
    mkdirSync(join(dir, checkout, '.git'), { recursive: true });
    cpSync(join(dir, 'experiments'), join(cwd, 'experiments'), { recursive: true });
    return runWithGrace(cwd, grace, ['--results', join(dir, 'results')]);
  };
  await job('first', 'api', '50ms');
  await job('first', 'web', '500ms');
  t.match(await report(dir, []), { exitCode: 1, document: { reason: 'b (folder api)', runs: { length: 2 } } });
  await job('second', 'api', '500ms');
  t.match(await report(dir, []), { exitCode: 0, document: { runs: { length: 2 } } });
});

t.test('each runner of a matrix counts, and is named in every output', async (t) => {
  const dir = suiteOf(t, { b: {} });
  await runWithGrace(dir, '50ms', ['--runner', 'node20', '--shard', '1/1']);
  await runWithGrace(dir, '500ms', ['--runner', 'node24', '--shard', '1/1']);
  t.match(await report(dir, ['b']), { exitCode: 1, document: { runs: { length: 2 } } });
  const { exitCode, stdout } = await exitdrill(dir, ['report', '--junit', 'j.xml', '--markdown', 's.md'], pipeline(1));
  t.equal(exitCode, 1);
  const files = ['j.xml', 's.md', 'results/report.html'].map((file) => readFileSync(join(dir, file), 'utf8'));
  for (const text of [stdout, ...files]) t.match(text, /b \(runner node20\).*b \(runner node24\)/s);
});

t.test('in a pipeline, only the same command replaces a failure', async (t) => {
  const dir = suiteOf(t, { b: {} });
  await runWithGrace(dir, '50ms', ['--repeat', '3']);
  await runWithGrace(dir, '500ms', ['b']);
  await exitdrill(dir, ['prune', '--keep', '1']);
  t.match(await report(dir, ['b']), { exitCode: 1, document: { runs: { length: 4 } } });
  const { exitCode, stdout } = await exitdrill(dir, ['report'], pipeline(1));
  t.equal(exitCode, 1);
  t.notMatch(stdout, 'Passing again');
  await runWithGrace(dir, '500ms', ['--repeat', '3']);
  t.equal((await report(dir, [])).exitCode, 0);
});
