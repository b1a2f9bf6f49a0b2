/** The rules of imports that docs/architecture.md states. Imports of types count too. */

/** A folder imports only from those before it, and so does each of its parts. A `*` marks what may use Node. */
const FOLDERS = {
  core: 'primitives config history world',
  judge: '',
  engine: 'launchers supervisor services load audit faults first-start',
  kinds: '',
  worlds: 'simulated *os *protocols *real',
  storage: '*files *store',
  commands: 'search *run *tune *hunt *check *report',
  output: 'timeline web *text *terminal *html *ci',
  teaching: 'playground web *lessons',
  '*library': '',
  '*cli': '',
};

const unmarked = (name) => name.replace('*', '');
const anyOf = (names) => `(${names.map(unmarked).join('|')})`;
const partsOf = (folder) => FOLDERS[folder].split(' ').filter(Boolean);
const NAMES = Object.keys(FOLDERS);
const NODE = [
  ...NAMES.flatMap((folder) => [folder, ...partsOf(folder).map((part) => `${folder}/${part}`)])
    .filter((path) => path.includes('*'))
    .map((path) => `^harness/${unmarked(path)}/`),
  '\\.node\\.ts$',
];
const PORTABLE = { path: '^harness/[^/]+/', pathNot: NODE };

/** Each has a list in its index.ts. What several entries use is in its shared/. */
const REGISTRIES = [
  'engine/launchers',
  'engine/supervisor/profiles',
  'engine/services/presets',
  'engine/faults/types',
  'kinds',
  'kinds/[a-z/]+/findings',
  'worlds/protocols',
  'storage/files/importers',
  'commands/check/subjects',
  'commands/check/subjects/[a-z]+/drills',
];
/** These stand beside the entries, and are for them to import. */
const INTERFACES = '^harness/kinds/(kind|work-items)\\.ts$';

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

/** Under `parent`, each of the `names` may import only from those before it, and no other folder may exist. */
const oneWay = (parent, names) => [
  forbid('folder-is-listed', { path: `^${parent}/[^/]+/`, pathNot: `^${parent}/${anyOf(names)}/` }, {}),
  ...names
    .slice(0, -1)
    .map((name, index) =>
      forbid(
        'imports-run-one-way',
        { path: `^${parent}/${unmarked(name)}/` },
        { path: `^${parent}/${anyOf(names.slice(index + 1))}/` },
      ),
    ),
];

export default {
  forbidden: [
    forbid('no-circle', {}, { circular: true }),
    forbid('resolves', {}, { couldNotResolve: true }),
    ...oneWay('harness', NAMES),
    ...NAMES.filter((folder) => FOLDERS[folder]).flatMap((folder) => oneWay(`harness/${folder}`, partsOf(folder))),
    forbid('only-web-imports-web', { pathNot: '/web/' }, { path: '^harness/[^/]+/web/' }),
    forbid('portable-has-no-node', PORTABLE, { dependencyTypes: ['core'] }),
    forbid('portable-imports-portable', PORTABLE, { path: NODE }),
    forbid(
      'only-the-real-world-spawns-or-connects',
      // suite-info.ts asks git for the commit.
      { pathNot: ['^harness/worlds/(os|protocols|real)/', '\\.node\\.ts$', '/run/suite-info\\.ts$'] },
      { path: '^(node:)?(net|tls|http|http2|child_process)$|node_modules/(execa|undici|ws)/' },
    ),
    ...REGISTRIES.map((registry) =>
      forbid(
        'entries-are-independent',
        {
          path: `^(harness/${registry}/)([^/.]+)`,
          // An experiment can be of any kind.
          pathNot: [`^harness/${registry}/(index|program)\\.ts$`, INTERFACES, '^harness/kinds/experiment/'],
        },
        { path: '^$1', pathNot: ['^$1($2|shared)[/.]', INTERFACES] },
      ),
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
