import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { parse } from 'yaml';
import { SHIPPED_DIR, yamlFilesUnder } from '#harness/storage/files/catalog';
import { settingsTypes } from '#scripts/settings-types';
import { ROOT } from '../support/cli.js';

const IMPORT =
  "import { assertPassed, check, type ExperimentSettings, loadExperiment, runExperiment } from 'exitdrill';";

const GOOD = [
  ...yamlFilesUnder(SHIPPED_DIR).map((file) => `runExperiment(${JSON.stringify(parse(readFileSync(file, 'utf8')))});`),
  "const fixed = { worker: { command: ['a'] }, faults: [{ do: 'stop', when: { at: 0 } }] } as const;",
  "assertPassed(await runExperiment(await loadExperiment(fixed, { name: 'a', dir: new URL('file:///') })));",
  "(await runExperiment({ invariants: { a: { command: 'a', output: 0 } } })).invariants?.[0]?.outcome === 'held';",
  '({ supervisor: { liveness: null }, deadline: undefined }) satisfies ExperimentSettings;',
  "assertPassed(await check({ command: ['a'] as const, ignore: ['unclean-exit'], headers: { A: { fromEnv: 'B' } } }));",
];

const BAD = [
  ["runExperiment({ supervisor: { stop: { graze: '1s' } } });", /'graze'.*Did you mean to write 'grace'/],
  ["runExperiment({ faults: [{ do: 'stopp', when: { at: 0 } }] });", /"stopp".*Did you mean '"stop"'/],
  ['runExperiment({ lod: { burst: 1 } });', /'lod'/],
  ["loadExperiment({ kind: 'queue', load: { burst: 1 } });", /'load'/],
  ['loadExperiment({ supervisor: { stop: { grace: 50 } } });', /'50'/],
  ["check({ command: 'a', signal: 'SIGTERM' });", /AbortSignal/],
];

t.test('tsc accepts every shipped experiment, and refuses mistakes', async (t) => {
  const cwd = t.testdir({
    'package.json': '{ "type": "module" }',
    'good.ts': [IMPORT, ...GOOD].join('\n'),
    'bad.ts': [IMPORT, ...BAD.map(([line]) => line)].join('\n'),
    node_modules: { exitdrill: t.fixture('symlink', ROOT) },
  });
  const flags = '--noEmit --strict --exactOptionalPropertyTypes --skipLibCheck --module nodenext --types node'.split(
    ' ',
  );
  const tsc = join(ROOT, 'node_modules/.bin/tsc');
  const { stdout } = await execa(tsc, [...flags, 'good.ts', 'bad.ts'], { cwd, reject: false });
  const errors = stdout.split(/\n(?=\S)/);
  t.equal(errors.length, BAD.length, 'no other error', { stdout });
  for (const [index, [line, message]] of BAD.entries())
    t.match(
      errors.find((error) => error.startsWith(`bad.ts(${index + 2},`)),
      message,
      line,
    );
});

t.test('a key that takes any JSON value keeps its description', async (t) => {
  const properties = { json: { description: 'Any value.' }, nested: { $ref: '#/definitions/json' } };
  const kind = Object.fromEntries([
    ['if', { properties: { kind: { const: 'http' } } }],
    ['then', { properties, additionalProperties: false }],
  ]);
  t.match(
    await settingsTypes({ allOf: [kind] }),
    /\/\*\* Any value\. \*\/\n {2}json\?: unknown.*\n {2}nested\?: unknown/,
  );
});
