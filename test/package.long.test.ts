import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import t from 'tap';
import { ROOT, skippedAsDisturbed } from './support/cli.js';
import { read, samples } from './support/docs.js';
import { folderOutside, NPM_ENV } from './support/outside.js';
import { needs } from './support/programs.js';

const COMMIT_ALL = 'git init; git add --all --force; git -c user.name=test -c user.email=test commit --message all';

const top = folderOutside(t, 'exitdrill çalışma ');
const [clone, dir, fromGit] = [join(top, 'clone'), join(top, 'project'), join(top, 'from-git')];
const env = NPM_ENV;
const here = execa({ cwd: dir, env });

// The README's own commands, in a copy of what a clone holds.
const [install] = /^## Install\n.*?^## /ms.exec(read('README.md'));
const [inClone, inProject] = [...install.matchAll(/^```sh\n(.*?)^```/gms)].map(([, commands]) => commands);
const { stdout: tracked } = await execa({ cwd: ROOT })`git ls-files -z --cached --others --exclude-standard`;
for (const file of tracked.split('\0').filter(Boolean)) cpSync(join(ROOT, file), join(clone, file));
await execa({ cwd: clone })`sh -ec ${COMMIT_ALL}`;
mkdirSync(fromGit);
writeFileSync(join(fromGit, 'package.json'), '{}');
await Promise.all([
  execa({ cwd: clone, env })`sh -ec ${inClone}`,
  execa({ cwd: fromGit, env })`npm install --save-dev git+${pathToFileURL(clone).href}`,
]);

const [tarball] = /\S+\.tgz/.exec(inClone);
mkdirSync(dir);
cpSync(join(clone, tarball), join(dir, tarball));
rmSync(clone, { recursive: true });
writeFileSync(join(dir, 'package.json'), '{ "type": "module" }');
await here`sh -ec ${inProject}`;

t.test('the installed command runs a shipped experiment, and writes nothing inside node_modules', async (t) => {
  const installed = () => readdirSync(join(dir, 'node_modules'), { recursive: true });
  const before = installed();
  t.match(
    (await here`npx exitdrill run graceful-50ms --require-baseline`).stdout,
    /grace-too-short.*match the baseline.*PASS/s,
  );
  t.same(installed(), before);
});

t.test('a git URL installs the same files, so whatever works from the packed file works from there', async (t) => {
  const installs = [dir, fromGit].map((project) => join(project, 'node_modules/exitdrill'));
  t.equal((await execa({ reject: false, all: true })`diff --recursive --brief ${installs}`).all, '');
  t.match((await execa({ cwd: fromGit, env })`npx exitdrill run graceful-50ms --sim`).stdout, 'PASS');
});

t.test('the install takes at most 25 MB', async (t) => {
  const { stdout } = await here`du -sk node_modules`;
  t.ok(Number.parseInt(stdout, 10) * 1024 <= 25e6, stdout);
});

t.test('the library has types, and gives the result', async (t) => {
  writeFileSync(
    join(dir, 'use.ts'),
    `import { BadInputError, loadExperiment, type RunResult, runExperiment } from 'exitdrill';
     const result: RunResult = await runExperiment(await loadExperiment('abrupt', { set: ['load.burst=7'] }), { world: 'simulated' });
     const refused = await loadExperiment('nope').catch((error: unknown) => error instanceof BadInputError);
     console.log(result.verdict, result.metrics.dropped, refused);`,
  );
  await here`${join(ROOT, 'node_modules/.bin/tsc')} --strict --module nodenext --target es2022 use.ts`;
  t.equal((await here`node use.js`).stdout, 'fail 7 true');
});

t.test('the tutorial, step by step', { timeout: 300_000 }, async (t) => {
  const file = join(dir, 'server.mjs');
  for (const [, language, code] of read('docs/tutorial.md').matchAll(/^```(js|sh)\n(.*?)^```/gms)) {
    const before = code.startsWith('// Add') ? readFileSync(file, 'utf8') : '';
    if (language === 'js') writeFileSync(file, code.startsWith('// Add to the top') ? code + before : before + code);
    for (const line of language === 'sh' ? code.trim().split('\n') : []) {
      const { exitCode, all } = await here({ reject: false, all: true })`sh -c ${line}`;
      if (skippedAsDisturbed(t, all)) return;
      t.equal(exitCode, line.includes('# exits with 1') ? 1 : 0, line, { all });
      if (line.includes('run crash')) t.match(all, /worse +downtimeMs/);
    }
  }
});

const databases = { skip: needs('pg_createcluster').skip || needs('redis-server').skip };
t.test('"Does a deploy lose data?", step by step', { timeout: 600_000, ...databases }, async (t) => {
  const guide = ['docs/data-loss.md'];
  const [setUp, runs] = samples('sh', guide);
  await here`sh -ec ${setUp}`;
  writeFileSync(join(dir, 'shop/checkout.yaml'), samples('yaml', guide)[0]);
  const shown = [/PASS/, /error flow-state-lost/, /error invariant-broken.*order \d+ has 0 jobs/s];
  for (const [index, line] of runs.trim().split('\n').entries()) {
    const { exitCode, all } = await here({ reject: false, all: true })`sh -c ${line}`;
    if (skippedAsDisturbed(t, all)) return;
    t.equal(exitCode, line.includes('# exits with 1') ? 1 : 0, line, { all });
    t.match(all, shown[index]);
  }

  // `make soak` tries every fault.
  const hunt = samples('sh', ['docs/steps.md'])[0].replace('--steps', process.env.SOAK ? '$&' : '$& --faults kill');
  const { exitCode, all } = await here({ reject: false, all: true })`sh -c ${hunt}`;
  if (skippedAsDisturbed(t, all)) return;
  t.equal(exitCode, 1, hunt, { all });
  t.match(all, 'Killed after `db: COMMIT` and before `jobs: LPUSH receipts`');
});

t.test('an instructor gets the lessons and their playgrounds', async (t) => {
  const lessons = readdirSync(join(dir, 'node_modules/exitdrill/dist/lessons'));
  t.same(
    ['process-managers.tr.md', 'process-managers.html', 'edge-queues.html', 'experiments'].filter(
      (name) => !lessons.includes(name),
    ),
    [],
  );
  writeFileSync(join(dir, 'slide.md'), '<!-- exitdrill abrupt timeline png --><!-- /exitdrill -->');
  t.match((await here`npx exitdrill lessons slide.md`).stdout, 'slide.abrupt.png');
});
