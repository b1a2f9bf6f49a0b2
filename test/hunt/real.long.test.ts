import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { CLI, exitdrillJson, project, ROOT, readLines, runDirs } from '../support/cli.js';

const planted = (name) => join(ROOT, 'fixtures/windows', `${name}.yaml`);
const MENDED = ['--set', 'worker.env.MENDED=1'];

for (const [name, faults] of [
  ['confirms-before-commit', 1],
  ...(process.env.SOAK ? [['recovery-drops-journal', 2]] : []),
])
  t.test(
    `${name} is found and shrunk, and the saved experiment tells it from its twin`,
    { timeout: 200_000 },
    async (t) => {
      const dir = t.testdir();
      const { exitCode, document } = await exitdrillJson(dir, [
        'hunt',
        planted(name),
        '--budget',
        '150s',
        '--save',
        'found.yaml',
      ]);
      t.match([exitCode, document.hunt.counterexample.faults.length, runDirs(dir).length], [1, faults, 1]);
      t.match(document.runs[0].findings, [{ code: 'confirmed-write-lost' }]);
      // The window is a few milliseconds wide, so one run may miss it.
      const { document: again } = await exitdrillJson(dir, ['run', 'found.yaml', '--repeat', '5']);
      t.equal(again.verdict, 'fail');
      t.equal((await exitdrillJson(dir, ['run', 'found.yaml', ...MENDED])).run.metrics.writesLost, 0);
    },
  );

for (const name of ['drain-cut-short', ...(process.env.SOAK ? ['rewrites-in-place', 'acknowledges-early'] : [])])
  t.test(`the twin of ${name} is not accused`, async (t) => {
    const { document } = await exitdrillJson(t.testdir(), ['hunt', planted(name), '--budget', '12s', ...MENDED]);
    t.match(document.hunt, { counterexample: undefined, trials: { failed: 0 } });
    t.ok(document.hunt.trials.held > 0);
  });

t.test('Ctrl-C keeps the best failure so far, and leaves no process', { timeout: 200_000 }, async (t) => {
  const dir = t.testdir();
  const hunt = execa(
    process.execPath,
    [CLI, 'hunt', planted('drain-cut-short'), '--budget', '150s', '--save', 'found.yaml'],
    { cwd: dir, reject: false },
  );
  for await (const line of hunt.iterable({ preserveNewlines: true }))
    if (line.includes('Looking for the fewest')) hunt.kill('SIGINT');
  const { exitCode, stdout } = await hunt;
  t.match([exitCode, stdout], [130, /Counterexample.*cut short.*Saved/s]);
  const [kept, ...others] = runDirs(dir);
  t.same(others, []);
  for (const { pid } of readLines(join(kept, 'history.ndjson')).filter(({ type }) => type === 'spawned'))
    t.throws(() => process.kill(pid, 0));
  t.match(stdout, /stopDuring: report/);
  t.equal((await exitdrillJson(dir, ['run', 'found.yaml'])).run.metrics.dropped, 1);
  t.equal((await exitdrillJson(dir, ['run', 'found.yaml', ...MENDED])).run.metrics.dropped, 0);
});

t.test('a trigger can wait for the nth line with a text, though ready.log awaits the same text', async (t) => {
  const script =
    "let n = 0; require('http').createServer((_, r) => { console.log('tick', ++n); r.end(); }).listen(process.env.PORT); console.log('tick')";
  const experiment = {
    worker: { command: [process.execPath, '-e', script], ready: { log: 'tick' } },
    load: { requests: 5, interval: '400ms' },
    faults: [{ do: 'stop', when: { log: 'tick', nth: 4 } }],
  };
  const { run } = await exitdrillJson(project(t, experiment), ['run', 'x']);
  const events = readLines(join(runDirs(t.testdirName)[0], 'history.ndjson'));
  t.equal(
    events
      .slice(
        0,
        events.findIndex(({ type }) => type === 'fault-fired'),
      )
      .findLast(({ type }) => type === 'logged').line,
    'tick 3',
    run.summary,
  );
});

t.test('an audit waits for a killed worker that replays its journal', async (t) => {
  const script = `const fs = require('fs'), dir = process.env.EXITDRILL_DIR;
    fs.appendFileSync(dir + '/journal', '');
    fs.copyFileSync(dir + '/journal', dir + '/table');
    require('http').createServer((q, r) => { fs.appendFileSync(dir + '/journal', q.url + '\\n'); r.end(); }).listen(process.env.PORT);`;
  const experiment = {
    worker: { command: [process.execPath, '-e', script] },
    supervisor: { restart: { delay: '1500ms' } },
    load: { burst: 2, path: '/{id}' },
    faults: [{ do: 'kill', when: { answered: 2 } }],
    audit: { command: ['cat', '{dir}/table'], within: '100ms' },
  };
  t.match((await exitdrillJson(project(t, experiment), ['run', 'x'])).run, {
    verdict: 'pass',
    metrics: { writesKept: 2 },
  });
});
