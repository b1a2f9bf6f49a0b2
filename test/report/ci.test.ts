import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { fromMarkdown } from 'mdast-util-from-markdown';
import t from 'tap';
import { fixture } from '../support/check.js';
import { exitdrill, ROOT } from '../support/cli.js';
import { HOSTILE, HOSTILE_EXPERIMENT } from '../support/hostile.js';
import { needs } from '../support/programs.js';
import { MIXED, suiteOf } from '../support/suite.js';

const ACTIONS = { env: { GITHUB_ACTIONS: 'true' } };
const xpath = async (file, path) => (await execa('xmllint', ['--xpath', path, file])).stdout;
const commandsIn = (output) => output.split('\n').filter((line) => /^\s*::|##\[/.test(line));

t.test('JUnit has a case for each run, and inconclusive is skipped with the reason', needs('xmllint'), async (t) => {
  const dir = suiteOf(t, { ...MIXED, broken: 'load: [' });
  await exitdrill(dir, ['run', '--sim', '--junit', 'out/junit.xml']);
  const file = join(dir, 'out/junit.xml');
  t.equal(
    await xpath(file, 'concat(//@tests, //@failures, //@errors, //@skipped, count(//testcase[not(*)]))'),
    '41111',
  );
  t.equal(await xpath(file, 'string(//testcase[@name="bad"]/failure/@message)'), 'dropped was 6, expected 0');
  t.match(
    await xpath(file, 'string(//testcase[@name="idle"]/skipped/@message)'),
    'inconclusive: faults[0] (kill) never fired',
  );
});

t.test('the job summary is worst first, and annotations point at the line that missed', async (t) => {
  const dir = suiteOf(t, MIXED);
  const { stdout } = await exitdrill(dir, ['run', '--sim', '--markdown', 'summary.md'], ACTIONS);
  t.matchSnapshot(readFileSync(join(dir, 'summary.md'), 'utf8').replace(/runs\/[\w-]+/g, 'runs/RUN'));
  const line = readFileSync(join(dir, 'experiments/bad.yaml'), 'utf8').split('\n').indexOf('  dropped: 0') + 1;
  const annotation = `::error file=experiments/bad.yaml,line=${line},title=bad (simulated)::dropped was 6, expected 0`;
  t.equal(commandsIn(stdout)[0], annotation);
  const reported = await exitdrill(dir, ['report', '--json'], ACTIONS);
  t.equal(JSON.parse(reported.stdout).verdict, 'fail');
  t.equal(commandsIn(reported.stderr)[0], annotation);
});

t.test('a path that cannot be written is refused before anything runs', async (t) => {
  const dir = suiteOf(t, MIXED);
  t.match(await exitdrill(dir, ['run', '--sim', '--junit', 'experiments']), {
    exitCode: 2,
    stderr: '--junit: experiments cannot be written',
  });
  t.notOk(existsSync(join(dir, 'results')));
});

t.test('text from users and workers stays text', needs('xmllint'), async (t) => {
  const name = '::a,b|<i>[x](y) %0A';
  // A command, since a busy machine would have the fixture stretched, with a notice.
  const worker = { command: fixture('in-flight-lost.mjs') };
  const waitsForText = { worker, faults: [{ do: 'kill', when: { log: HOSTILE } }] };
  const dir = suiteOf(t, { [name]: JSON.stringify(HOSTILE_EXPERIMENT), waits: waitsForText });
  const { all } = await exitdrill(dir, ['run', '--junit', 'junit.xml', '--markdown', 'summary.md'], ACTIONS);
  t.notMatch(all, /[^\P{Cc}\n]/u, 'no control character reaches the terminal');
  t.same(
    commandsIn(all).map((line) => line.split('::')[1]),
    [
      'error file=experiments/%3A%3Aa%2Cb|<i>[x](y) %250A.yaml,line=1,title=%3A%3Aa%2Cb|<i>[x](y) %250A (real)',
      'warning file=experiments/waits.yaml,line=1,title=waits (real)',
    ],
  );
  t.equal(await xpath(join(dir, 'junit.xml'), 'string(//testcase/@name)'), name);
  t.match(await xpath(join(dir, 'junit.xml'), 'string(//skipped/@message)'), '</script><img src=x');

  const summary = readFileSync(join(dir, 'summary.md'), 'utf8');
  const kinds = (node) => [node.type, ...(node.children ?? []).flatMap(kinds)];
  t.same(
    new Set(kinds(fromMarkdown(summary))),
    new Set(['root', 'heading', 'text', 'paragraph', 'code', 'list', 'listItem']),
  );
  t.same(new Set(summary.match(/^\|.*/gm).map((row) => row.split(/(?<!\\)\|/).length)), new Set([7]));
});

t.test('the workflows, and the recipe in the docs, pass actionlint', needs('actionlint'), async (t) => {
  const recipe = join(t.testdir(), 'recipe.yml');
  writeFileSync(recipe, /```yaml\n(name: .*?)```/s.exec(readFileSync(join(ROOT, 'docs/ci.md'), 'utf8'))[1]);
  const workflows = ['test', 'nightly'].map((name) => join(ROOT, `.github/workflows/${name}.yml`));
  // Without ShellCheck, so that the result does not depend on whether it is installed.
  t.match(await execa('actionlint', ['-shellcheck=', recipe, ...workflows], { reject: false }), {
    exitCode: 0,
    stdout: /^$/,
  });
});
