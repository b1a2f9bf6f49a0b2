/** The rules of imports that docs/architecture.md states. Imports of types count too. */

/** A folder imports only from those before it. */
const LAYERS = `primitives config history world judge os launchers protocols supervisor services load audit faults kinds
  simulated experiment search hunt timeline playground web files real store run check report library cli`.split(/\s+/);
const NODE_FOLDERS = 'os|protocols|files|real|store|run|check|report|library|cli';
const PORTABLE = { path: '^harness/[^/]+/', pathNot: [`^harness/(${NODE_FOLDERS})/`, '\\.node\\.ts$'] };

/** Each has a list in its index.ts. What several entries use is in its shared/. */
const REGISTRIES = [
  'launchers',
  'protocols',
  'supervisor/profiles',
  'faults/types',
  'kinds',
  'kinds/[a-z/]+/findings',
  'files/importers',
];
/** These stand beside the entries, and are for them to import. */
const INTERFACES = '^harness/kinds/(kind|work-items)\\.ts$';

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-circle', {}, { circular: true }),
    forbid('resolves', {}, { couldNotResolve: true }),
    forbid('folder-has-a-layer', { path: '^harness/[^/]+/', pathNot: `^harness/(${LAYERS.join('|')})/` }, {}),
    ...LAYERS.map((layer, index) =>
      forbid(
        'imports-run-one-way',
        { path: `^harness/${layer}/` },
        {
          pathNot: [`^harness/(${LAYERS.slice(0, index + 1).join('|')})/`, 'node_modules/'],
          dependencyTypesNot: ['core'],
        },
      ),
    ),
    forbid('nothing-imports-web', { pathNot: '^harness/web/' }, { path: '^harness/web/' }),
    forbid('portable-has-no-node', PORTABLE, { dependencyTypes: ['core'] }),
    forbid('portable-imports-portable', PORTABLE, { path: [`^harness/(${NODE_FOLDERS})/`, '\\.node\\.ts$'] }),
    forbid(
      'only-the-real-world-spawns-or-connects',
      // suite-info.ts asks git for the commit.
      { pathNot: ['^harness/(os|protocols|real)/', '\\.node\\.ts$', '^harness/run/suite-info\\.ts$'] },
      { path: '^(node:)?(net|tls|http|http2|child_process)$|node_modules/(execa|undici|ws)/' },
    ),
    ...REGISTRIES.map((registry) =>
      forbid(
        'entries-are-independent',
        {
          path: `^(harness/${registry}/)([^/.]+)`,
          pathNot: [`^harness/${registry}/(index|program)\\.ts$`, INTERFACES],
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
