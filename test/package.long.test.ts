import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { ROOT } from './support/cli.js';

// Outside the repository, where a file or a dependency that the package lacks cannot be found by accident.
const dir = mkdtempSync(join(tmpdir(), 'exitdrill çalışma '));
t.teardown(() => rmSync(dir, { recursive: true, force: true }));
const here = execa({ cwd: dir });

await here`npm pack --ignore-scripts ${ROOT}`;
const [tarball] = readdirSync(dir);
writeFileSync(join(dir, 'package.json'), '{ "type": "module" }');
await here`npm install --prefer-offline --no-audit --no-fund ${`./${tarball}`}`;

t.test('the installed command runs a shipped experiment, and writes nothing inside node_modules', async (t) => {
  const installed = () => readdirSync(join(dir, 'node_modules'), { recursive: true });
  const before = installed();
  t.match(
    (await here`npx exitdrill run graceful-50ms --require-baseline`).stdout,
    /grace-too-short.*Matches the baseline.*PASS/s,
  );
  t.same(installed(), before);
});

t.test('the library has types, and gives the result', async (t) => {
  writeFileSync(
    join(dir, 'use.ts'),
    `import { BadInputError, loadExperiment, type RunResult, runExperiment } from 'exitdrill';
     const result: RunResult = await runExperiment(await loadExperiment('abrupt', { set: ['load.burst=7'] }), { world: 'simulated' });
     const refused = await loadExperiment('nope').catch((error: unknown) => error instanceof BadInputError);
     console.log(result.verdict, result.metrics.dropped, refused);`,
  );
  await here`${join(ROOT, 'node_modules/.bin/tsc')} --strict --skipLibCheck --module nodenext --target es2022 use.ts`;
  t.equal((await here`node use.js`).stdout, 'fail 7 true');
});
