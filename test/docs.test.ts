import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import { fromMarkdown } from 'mdast-util-from-markdown';
import t from 'tap';
import { parse } from 'yaml';
import { COMMAND_HELP } from '#harness/cli/help';
import { buildProgram } from '#harness/cli/program';
import { KINDS } from '#harness/kinds/index';
import { SHIPPED_DIR, yamlFilesUnder } from '#harness/storage/files/catalog';
import { generatedFiles } from '#scripts/generated-files';
import { ROOT } from './support/cli.js';
import { pages, read, samples } from './support/docs.js';
import { experimentOf } from './support/experiment.js';

const schema = JSON.parse(read('experiment.schema.json'));

t.test('generated files are current (make generated)', async (t) => {
  for (const [path, text] of Object.entries(await generatedFiles())) t.equal(read(path), text, path);
});

t.test('editors and exitdrill accept every shipped experiment and every sample in the docs', async (t) => {
  const fitsSchema = new Ajv({ allowUnionTypes: true, strictTypes: false }).compile(schema);
  const experiments = samples('yaml').filter((text) => /^(worker|kind):/m.test(text));
  t.equal(samples('yaml').length - experiments.length, 2, 'the only others are the two CI recipes');
  for (const text of [...yamlFilesUnder(SHIPPED_DIR).map((file) => readFileSync(file, 'utf8')), ...experiments]) {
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
  // Only inline code counts: a key such as `for` is also a word of any sentence, and a sample explains nothing.
  const codeOf = (node) => (node.type === 'inlineCode' ? [node.value] : (node.children ?? []).flatMap(codeOf));
  const missing = (words, ...paths) => {
    const named = new Set(
      paths.flatMap((path) =>
        codeOf(fromMarkdown(read(path)))
          .join(' ')
          .match(/[\w-]+/g),
      ),
    );
    return [...new Set(words)].filter((word) => !named.has(word));
  };
  const ofProcesses = [
    'reference/experiments',
    'platforms',
    'deploys',
    'reference/services',
    'reference/disk',
    'reference/invariants',
    'containers',
    'protocols',
    'starting',
  ];
  const pagesOf = {
    http: ofProcesses,
    jobs: ['jobs', ...ofProcesses],
    batch: ['batch', ...ofProcesses],
    queue: ['models'],
    schedule: ['models'],
  };
  // The models share these with the other kinds, and docs/models.md links to their reference.
  const { restart } = schema.allOf[0].then.properties.supervisor.properties;
  const shared = [
    'version',
    'description',
    ...keysOf(schema.allOf[0].then.properties.description),
    'include',
    'findings',
    'present',
    'absent',
    'ignore',
    'min',
    ...keysOf(restart),
  ];
  for (const [index, [kind, { metrics }]] of Object.entries(KINDS).entries()) {
    // The keys under `check` are the command's options, which are looked for below.
    const { check: _, ...properties } = schema.allOf[index].then.properties;
    t.same(
      missing(
        [...keysOf({ properties }), ...Object.keys(metrics)].filter(
          (word) => kind === 'http' || !shared.includes(word),
        ),
        ...pagesOf[kind].map((page) => `docs/${page}.md`),
      ),
      [],
      kind,
    );
  }
  const { commands } = buildProgram(new AbortController().signal);
  t.same(
    missing(
      commands.flatMap((command) => [command.name(), ...command.options.map(({ long }) => long)]),
      'docs/reference/commands.md',
    ),
    [],
  );
});

t.test('every command, option and make target that the docs mention exists', async (t) => {
  const { commands } = buildProgram(new AbortController().signal);
  const code = [
    ...pages.flatMap((page) => read(page).match(/(?<=`)(exitdrill|make) [^`\n]+(?=`)/g) ?? []),
    ...samples('(?:sh|yaml)'),
    ...Object.values(COMMAND_HELP).map(({ example }) => example),
  ].join('\n');
  const unknown = [...code.matchAll(/exitdrill ([a-z]+)(.*?)(?= -- | #|$)/gm)].flatMap(([line, name, rest]) => {
    const options = commands.find((command) => command.name() === name)?.options.map(({ long }) => long);
    return options && (rest.match(/(?<= )--[a-z\d-]+/g) ?? []).every((option) => options.includes(option)) ? [] : line;
  });
  const targets = [...code.matchAll(/^make ([a-z-]+)/gm)].map(([, target]) => target);
  t.ok(targets.length > 10);
  t.same([...unknown, ...targets.filter((target) => !read('Makefile').includes(`\n${target}:`))], []);
});

t.test('`list` can take the description of a shipped experiment from its one line', async (t) => {
  for (const text of yamlFilesUnder(SHIPPED_DIR).map((file) => readFileSync(file, 'utf8')))
    t.equal(/^description:(?:\n +en:)? (.*)/m.exec(text)?.[1], parse(text).description.en ?? parse(text).description);
});

t.test('links lead to a file, and to a heading of it', async (t) => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [
      ...read(page)
        .replace(/^```.*?^```/gms, '')
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)/g),
    ].flatMap(([link, target, anchor]) => {
      const path = target ? join(dirname(page), target) : page;
      return existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  t.same(broken, []);
});

t.test('a table of keys, options or metrics has one in each row', async (t) => {
  const tables = pages.flatMap((page) => read(page).match(/^\| (Key|Option|Metric)\b.*\n(\|.*\n)+/gm) ?? []);
  t.ok(tables.length > 20);
  t.same(
    tables.flatMap((table) => table.match(/^\| `[^`]+`[^|]*`[^|]*/gm) ?? []),
    [],
  );
});

t.test('the manual has at most 42,000 words, as `wc -w` counts them', async (t) => {
  const manual = pages.filter((page) => !page.startsWith('fixtures/'));
  const words = manual.map(read).join('\n').match(/\S+/g).length;
  t.ok(words <= 42_000, `${words} words`);
});

t.test('--help has every command in a group, with an example', async (t) => {
  const program = buildProgram(new AbortController().signal);
  const help = program.helpInformation().replace(/\s+/g, ' ');
  t.same(
    program.commands.map((command) => command.name()).filter((name) => !help.includes(`$ exitdrill ${name}`)),
    [],
  );
});
