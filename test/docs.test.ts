import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import t from 'tap';
import { parse } from 'yaml';
import { buildProgram } from '#harness/cli/program';
import { SHIPPED_DIR, yamlFilesUnder } from '#harness/experiment/catalog';
import { METRICS_OF } from '#harness/experiment/vocabulary';
import { generatedFiles } from '#scripts/generated-files';
import { ROOT } from './support/cli.js';
import { experimentOf } from './support/experiment.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const pages = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true })
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
];
const schema = JSON.parse(read('experiment.schema.json'));

t.test('generated files are current (make generated)', async (t) => {
  for (const [path, text] of Object.entries(generatedFiles())) t.equal(read(path), text, path);
});

t.test('editors and exitdrill accept every shipped experiment and every sample in the docs', async (t) => {
  const fitsSchema = new Ajv({ allowUnionTypes: true }).compile(schema);
  const samples = pages
    .flatMap((page) => [...read(page).matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => text))
    .filter((text) => /^(worker|kind):/m.test(text));
  t.ok(samples.length > 0);
  for (const text of [...yamlFilesUnder(SHIPPED_DIR).map((file) => readFileSync(file, 'utf8')), ...samples]) {
    t.ok(
      fitsSchema(parse(text)) && (/^include:/m.test(text) || experimentOf(text)),
      parse(text).description ?? 'a sample',
      {
        errors: fitsSchema.errors,
      },
    );
  }
  t.notOk(fitsSchema({ worker: { fixture: {} }, load: { burst: 1 }, supervisor: { stop: { grace: 50 } } }));
});

t.test('the reference names every key, metric, command and option', async (t) => {
  const keysOf = (node) =>
    typeof node === 'object' && node
      ? [...Object.keys(node.properties ?? {}), ...Object.values(node).flatMap(keysOf)]
      : [];
  const missing = (words, ...paths) =>
    [...new Set(words)].filter((word) => !new RegExp(`(?<![\\w-])${word}(?![\\w-])`).test(paths.map(read).join()));
  const ownPage = { http: 'experiments', jobs: 'jobs', queue: 'models', schedule: 'models' };
  for (const [index, [kind, metrics]] of Object.entries(METRICS_OF).entries()) {
    t.same(
      missing(
        [...keysOf(schema.allOf[index]), ...metrics],
        ...['experiments', 'platforms', 'deploys', ownPage[kind]].map((page) => `docs/${page}.md`),
      ),
      [],
      kind,
    );
  }
  const { commands } = buildProgram(new AbortController().signal);
  t.same(
    missing(
      commands.flatMap((command) => [command.name(), ...command.options.map(({ long }) => long)]),
      'docs/commands.md',
    ),
    [],
  );
});

t.test('links lead somewhere', async (t) => {
  const links = pages.flatMap((page) =>
    [
      ...read(page)
        .replace(/^```.*?^```/gms, '')
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ].map(([, target]) => join(dirname(page), target)),
  );
  t.same(
    links.filter((path) => !existsSync(join(ROOT, path))),
    [],
  );
});
