/** The examples of docs/library.md, as they stand, against a server that drains and one that does not. */
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { ROOT, skippedAsDisturbed, unwrapped } from '../support/cli.js';
import { samples } from '../support/docs.js';
import { traced } from '../support/leftovers.js';

const RUNNERS = {
  'node:test': ['--test', 'drill.test.js'],
  vitest: [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', '--no-cache'],
};

for (const [runner, args] of Object.entries(RUNNERS)) {
  for (const drains of [true, false]) {
    t.test(`${runner}, with a server that ${drains ? 'drains' : 'does not drain'}`, async (t) => {
      const cwd = t.testdir({
        'package.json': '{ "type": "module" }',
        'drill.test.js': samples('js').find((text) => text.includes(`from '${runner}'`)),
        'server.js': `if (${drains}) process.argv.push('mended'); await import('./servers/in-flight-lost.mjs');`,
        servers: t.fixture('symlink', join(ROOT, 'fixtures/servers')),
        node_modules: { exitdrill: t.fixture('symlink', ROOT) },
      });
      const { env, processes } = traced(cwd);
      const options = { cwd, env: { ...env, NO_COLOR: '1' }, reject: false, all: true };
      const { exitCode, all } = await execa(process.execPath, args, options);
      t.same(
        processes().filter(({ name }) => name !== 'esbuild'),
        [],
        "nothing is left running but Vitest's own compiler",
      );
      if (skippedAsDisturbed(t, all)) return;
      t.equal(exitCode, drains ? 0 : 1, 'the exit code', { all });
      if (drains) return;
      t.match(
        unwrapped(all),
        /FAIL (deploy|check): .*error in-flight-lost.* Seen .* Cause .* Fix .*The run's folder: /,
      );
      t.notMatch(all, /assert-passed\.js/);
    });
  }
}
