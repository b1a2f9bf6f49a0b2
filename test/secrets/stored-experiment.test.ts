import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { readOverride } from '#harness/core/config/overrides';
import { findExperimentFiles } from '#harness/storage/files/catalog';
import { readExperimentFile } from '#harness/storage/files/read-experiment';
import { storedText } from '#harness/storage/files/stored-experiment';
import { exitdrill, exitdrillJson, project, ROOT, server, unwrapped } from '../support/cli.js';

const read = (file, ...set) =>
  readExperimentFile(
    file,
    set.map((assignment) => readOverride(assignment)),
  );
function stored(dir, experiment) {
  writeFileSync(join(dir, 'experiment.yaml'), storedText(experiment));
  return join(dir, 'experiment.yaml');
}

t.test('includes, overrides, a platform and removed defaults come back as they were', async (t) => {
  const dir = project(
    t,
    { include: '../_base.yaml', supervisor: { from: '../compose.yaml', restart: { delay: null } } },
    {
      '_base.yaml': JSON.stringify({ worker: { command: ['node', 'a.js'], cwd: '..' }, load: { burst: 1 } }),
      'compose.yaml': 'services: { web: { command: sh -c "node a.js | cat", stop_grace_period: 7s } }',
    },
  );
  const file = join(dir, 'experiments/x.yaml');
  const removed = [
    'supervisor.from=',
    'supervisor.profile=systemd',
    'supervisor.restart.limit=',
    'supervisor.restart.window=',
  ];
  for (const set of [['load.burst=4'], removed]) {
    const experiment = read(file, ...set);
    const again = read(stored(dir, experiment));
    t.strictSame([JSON.stringify(again.plan), again.dir], [JSON.stringify(experiment.plan), experiment.dir]);
  }
  t.throws(() => read(join(dir, 'experiment.yaml'), 'supervisor.profile=docker'), /would change nothing/);
});

t.test('every shipped experiment comes back as it was, or names its masks', async (t) => {
  const dir = t.testdir();
  for (const file of findExperimentFiles([join(ROOT, 'experiments')])) {
    const experiment = read(file);
    const again = () => read(stored(dir, experiment)).settings;
    if (/\[masked/.test(storedText(experiment))) t.throws(again, /was masked/, experiment.name);
    else t.same(again(), experiment.settings, experiment.name);
  }
});

t.test('masks are refused by name until each is given, and relative paths then hold', async (t) => {
  const dir = project(t, {
    worker: { command: ['node', 'server.mjs', '--password', 'plum-1'], env: { DB_PASS: 'plum-2' } },
    load: { burst: 1, path: '/?token=plum-3' },
  });
  cpSync(server('talkative.mjs'), join(dir, 'experiments/server.mjs'));
  const { run } = await exitdrillJson(dir, ['run', 'x']);
  const file = join(run.dir, 'experiment.yaml');
  const keys = ['worker.command[3]', 'worker.env.DB_PASS', 'load.path'];
  const refused = await exitdrillJson(dir, ['validate', file]);
  t.same([refused.exitCode, refused.document.problems.map(({ key }) => key)], [2, keys]);
  t.match(refused.document.reason, "--set 'load.path=VALUE'");

  const set = ['plum-1', 'plum-2', '/?token=plum-3'].flatMap((value, index) => ['--set', `${keys[index]}=${value}`]);
  const again = await exitdrillJson(dir, ['run', file, ...set]);
  t.equal(again.run.metrics.answered, 1);
  t.equal(readFileSync(join(dir, again.run.dir, 'experiment.yaml'), 'utf8'), readFileSync(join(dir, file), 'utf8'));

  renameSync(join(dir, 'experiments'), join(dir, 'moved'));
  t.match(
    unwrapped((await exitdrill(dir, ['run', file, ...set])).all),
    /stored\.dir: .* does not exist.*--set stored\.dir=FOLDER/,
  );
  t.match(await exitdrillJson(dir, ['run', file, ...set, '--set', 'stored.dir=moved']), {
    run: { metrics: { answered: 1 } },
  });
});

t.test('a run of an earlier release does not say where its commands start', async (t) => {
  const runs = join(ROOT, 'test/released/v1/project/results/runs');
  t.throws(() => read(join(runs, '20261226T201344837Z-spool-yIG2LK/experiment.yaml')), /stored\.dir: is missing/);
  t.ok(read(join(runs, '20261226T201348500Z-web-nVNYOs/experiment.yaml')));
});
