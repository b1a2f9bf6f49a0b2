/** What docs/architecture.md says of the imports. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { ROOT } from './support/cli.js';

/** A folder imports only from those before it. */
const LAYERS =
  'experiment history world supervisor load faults judge jobs models run explore check archive report cli'.split(' ');
/** Each gathers what later folders add. */
const REGISTRIES = ['experiment/kinds.ts', 'experiment/actions.ts', 'judge/kinds.ts', 'judge/diagnose.ts'];

const imports = readdirSync(join(ROOT, 'harness'), { recursive: true })
  .filter((file) => file.endsWith('.ts') && file.includes('/'))
  .flatMap((file) =>
    [
      ...readFileSync(join(ROOT, 'harness', file), 'utf8').matchAll(
        /^(?:import|export) (?!type )[^;=]*?from '(.*)';/gm,
      ),
    ].map(([, target]) => ({ file, target: target.startsWith('.') ? join(dirname(file), target) : target })),
  );
const layerOf = (path) => LAYERS.indexOf(path.split('/')[0]);
const importersOf = (pattern) => [
  ...new Set(imports.filter(({ target }) => pattern.test(target)).map(({ file }) => file)),
];

t.same(
  imports.filter(({ file }) => layerOf(file) < 0),
  [],
  'every folder has its place',
);
t.same(
  imports.filter(({ file, target }) => layerOf(target) > layerOf(file) && !REGISTRIES.includes(file)),
  [],
  'code is imported one way',
);
t.same(
  importersOf(/^(execa|undici|node:(net|http|child_process))$/).filter((file) => !file.startsWith('world/real/')),
  ['run/suite-label.ts'],
  'only the real world starts a process or opens a socket, but for asking git the commit',
);
t.same(
  [...new Set(imports.map(({ target }) => target).filter((target) => target.startsWith('../')))],
  ['../fixtures/worker/behaviour.js'],
);
