import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { labelOverrides } from '#harness/commands/run/suite-info';
import { readOverride } from '#harness/core/config/overrides';
import { shortDigest } from '#harness/core/primitives/digest';
import { withAccepted } from '#harness/judge/baseline/accept';
import { migrateBaseline } from '#harness/storage/store/migrate/baseline';
import { exitdrill, exitdrillJson, project, runDirs } from '../support/cli.js';
import { experimentOf } from '../support/experiment.js';

const SECRET = 's3cr3t';
const NAMES = ['Authorization', 'proxy-authorization', 'COOKIE', 'X-Api-Key', 'apikey', 'X-Auth-Token'];
const worker = { fixture: {} };

function filesWithSecret(dir) {
  return readdirSync(join(dir, 'results'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'utf8').includes(SECRET))
    .map(({ name }) => name);
}

t.test('credential headers are masked in the run, which is judged again as it was', async (t) => {
  const headers = { ...Object.fromEntries(NAMES.map((name) => [name, `${name} ${SECRET}`])), Accept: 'text/csv' };
  for (const load of [{ burst: 1, headers }, [{ burst: 1 }, { burst: 1, headers }]]) {
    t.test(Array.isArray(load) ? 'phases' : 'one phase', async (t) => {
      const dir = project(t, { worker, load });
      await exitdrill(dir, ['accept', '--sim']);
      const { run } = await exitdrillJson(dir, ['run', '--sim', '--require-baseline']);
      const again = await exitdrillJson(dir, ['report', run.dir]);
      t.match(again.run, { verdict: 'pass', baseline: { state: 'current' }, metrics: run.metrics });
      t.same(filesWithSecret(dir), []);
      t.match(
        readFileSync(join(dir, run.dir, 'experiment.yaml'), 'utf8'),
        /COOKIE: "?.*\[masked\].*Accept: text\/csv/s,
      );
    });
  }
});

t.test('so is one that is swept, or refused', async (t) => {
  const dir = project(t, { worker, load: { burst: 1 } });
  await exitdrill(dir, ['sweep', 'x', '--sim', '--vary', `load.headers.Authorization=${SECRET}1,${SECRET}2`]);
  const refused = { worker, load: { burst: 1, headers: { Cookie: `${SECRET}\n` } } };
  writeFileSync(join(dir, 'experiments/refused.yaml'), JSON.stringify(refused));
  await exitdrill(dir, ['run', '--sim']);
  t.equal(runDirs(dir).length, 4);
  t.same(filesWithSecret(dir), []);
});

t.test('a baseline has only a digest of a query string', async (t) => {
  const path = `/a?key=${SECRET}`;
  const dir = project(t, {
    worker: { ...worker, ready: { http: path } },
    supervisor: { liveness: { http: path } },
    load: [{ burst: 1, path }],
  });
  await exitdrill(dir, ['accept', '--sim']);
  const baseline = readFileSync(join(dir, 'results/baselines/x.json'), 'utf8');
  t.equal(baseline.match(/"\/a\?digest [0-9a-f]{8}"/g).length, 3);
  t.notMatch(baseline, SECRET);
  const stateWith = async (...args) => (await exitdrillJson(dir, ['run', '--sim', ...args])).run.baseline.state;
  t.same([await stateWith(), await stateWith('--set', 'load[0].path=/a?key=other')], ['current', 'stale']);
});

t.test("accepting over a query string in clear keeps the other runners' ranges", async (t) => {
  const settings = { 'worker.fixture': '{}', 'load.burst': '1', 'load.path': `/a?key=${SECRET}` };
  const previous = { version: 1, real: { settings, exact: {}, runners: { other: { stopMs: [1, 2] } } } };
  const experiment = experimentOf({ worker, load: { burst: 1, path: settings['load.path'] } });
  const { real } = withAccepted(migrateBaseline(previous, experiment), experiment, 'real', [{ stopMs: 5 }], 'this');
  t.same(real.runners, { other: { stopMs: [1, 2] }, this: { stopMs: [5, 5] } });
  t.notMatch(JSON.stringify(real), SECRET);
});

t.test('swept credentials are masked in runs and reports, and ordinary values are not', async (t) => {
  const dir = project(t, { worker, load: { burst: 1 } });
  const varied = [`worker.env.DB_PASSWORD=${SECRET}`, `load.path=/a?token=${SECRET}`, 'worker.env.AUTH_MODE=jwt'];
  await exitdrill(dir, ['sweep', 'x', '--sim', ...varied.flatMap((each) => ['--vary', each])]);
  t.match((await exitdrillJson(dir, ['report'])).run, {
    verdict: 'pass',
    values: {
      'worker.env.DB_PASSWORD': '[masked',
      'load.path': '/a?token=[masked] #1',
      'worker.env.AUTH_MODE': /^jwt$/,
    },
  });
  t.same(filesWithSecret(dir), []);
});

t.test('a run with a masked variable and query still matches its baseline', async (t) => {
  const env = { DB_PASSWORD: SECRET, DB: `postgres://me:${SECRET}@db/a` };
  const dir = project(t, { worker: { ...worker, env }, load: { burst: 1, path: `/a?token=${SECRET}` } });
  await exitdrill(dir, ['accept', '--sim']);
  await exitdrill(dir, ['run', '--sim']);
  t.match(await exitdrillJson(dir, ['report', '--strict']), { exitCode: 0, run: { baseline: { state: 'current' } } });
  t.same(filesWithSecret(dir), []);
});

t.test('a baseline of an earlier release stays current, and no digest of a secret is stored', async (t) => {
  const token = 'plum-4471';
  const dir = project(t, {
    worker: { ...worker, env: { DB_PASS: SECRET } },
    load: { burst: 1, path: `/hook/${token}?token=${SECRET}` },
  });
  const file = join(dir, 'results/baselines/x.json');
  const digests = [SECRET, `token=${SECRET}`].map(shortDigest);
  const known = { env: { HOOK_TOKEN: token } };
  const states = async (options) => [
    (await exitdrillJson(dir, ['run', '--sim'], options)).run.baseline.state,
    (await exitdrillJson(dir, ['report'])).run.baseline.state,
  ];

  await exitdrill(dir, ['accept', '--sim'], known);
  const baseline = JSON.parse(readFileSync(file, 'utf8'));
  t.notMatch(JSON.stringify(baseline), new RegExp([token, ...digests].join('|')));
  t.same(await states(), ['current', 'current'], 'where the environment knows other secrets');

  rmSync(join(dir, 'results/runs'), { recursive: true });
  Object.assign(baseline.simulated.settings, {
    'worker.env.DB_PASS': `digest ${digests[0]}`,
    'load.path': `/hook/${token}?token=${SECRET}`,
  });
  writeFileSync(file, JSON.stringify({ ...baseline, version: 1 }));
  t.same(await states(known), ['current', 'current']);
  const [run] = runDirs(dir);
  const stored = [...readdirSync(run).map((name) => join(run, name)), join(dir, 'results/report.html')];
  t.notMatch(
    stored.map((each) => readFileSync(each, 'utf8')).join(),
    new RegExp([SECRET, token, ...digests].join('|')),
  );
  const changed = await exitdrillJson(
    dir,
    ['run', '--sim', '--set', `load.path=/other/${token}?token=${SECRET}`],
    known,
  );
  t.equal(changed.run.baseline.state, 'stale');
});

t.test('the label of an override does not depend on a secret', async (t) => {
  const labelOf = (word) => {
    const experiment = experimentOf({ worker: { command: ['node', '--password', word] }, load: { burst: 1 } });
    return labelOverrides([readOverride(`worker.command[2]=${word}`)], [experiment]);
  };
  t.same(labelOf('plum-1'), labelOf('plum-2'));
  t.notSame(labelOf('true'), labelOf('false'));
});
