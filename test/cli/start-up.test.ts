/** What keeps `list` and `validate` quick. bench/start-up.ts has their times. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { formatNumber } from '#harness/core/primitives/format';
import { project, spawnExitdrill } from '../support/cli.js';

const EXPERIMENT = { worker: { command: ['node', 'server.js'] }, load: { burst: 1 } };

/** Each is known by a text that only its own code has. */
const COSTLY = { execa: 'ExecaSyncError', cookies: 'allowSpecialUseDomain', drills: 'names a part of a file' };
const WITHOUT_INTL = 'data:text/javascript,delete(globalThis.Intl);Number.prototype.toLocaleString=undefined';

/** V8's coverage report names every script that was compiled. */
async function costlyCodeOf(t, command, experiment) {
  const dir = project(t, experiment);
  const reports = join(dir, 'coverage');
  const env = { NODE_V8_COVERAGE: reports, NODE_OPTIONS: `--import=${WITHOUT_INTL}` };
  const { exitCode, all } = await spawnExitdrill(dir, [command], { env });
  t.equal(exitCode, 0, `${command} needs no Intl`, { all });
  const code = readdirSync(reports)
    .flatMap((file) => JSON.parse(readFileSync(join(reports, file), 'utf8')).result)
    .flatMap(({ url }) => (url.startsWith('file:') ? readFileSync(new URL(url), 'utf8') : []))
    .join('')
    .replaceAll('\\\n', '');
  return Object.keys(COSTLY).filter((name) => code.includes(COSTLY[name]));
}

for (const command of ['list', 'validate'])
  t.test(`${command} loads nothing that only a real run needs`, async (t) => {
    t.same(await costlyCodeOf(t, command, EXPERIMENT), []);
  });

t.test('validate loads the drills for a check section', async (t) => {
  t.same(await costlyCodeOf(t, 'validate', { ...EXPERIMENT, check: { grace: '2s' } }), Object.keys(COSTLY));
});

t.test('numbers are written as Intl would write them', async (t) => {
  for (const count of [0, 999, 1000, 1000.5, 1234.567, 1234.5678, 30_000, 999_999.9999, 1_234_567, 2 ** 53])
    t.equal(formatNumber(count), count.toLocaleString('en'));
});
