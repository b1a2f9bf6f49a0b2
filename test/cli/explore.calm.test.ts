import fc from 'fast-check';
import t from 'tap';
import { search } from '#harness/commands/tune/bisect';
import { exitdrill, exitdrillJson, project, server, skippedAsDisturbed, unwrapped } from '../support/cli.js';

const GRACE = 'supervisor.stop.grace';

t.test('sweep makes a grid, and ignores expectations and baselines', async (t) => {
  const args = [
    'sweep',
    'graceful-50ms',
    '--sim',
    '--vary',
    `${GRACE}=50ms,250ms`,
    '--vary',
    'worker.fixture.work=300ms,400ms',
  ];
  const { exitCode, stdout } = await exitdrill(t.testdir(), args);
  t.equal(exitCode, 0);
  t.matchSnapshot(stdout);
});

t.test('sweep takes lists as values, and refuses a bad one before it runs anything', async (t) => {
  const dir = t.testdir();
  const { document } = await exitdrillJson(dir, [
    'sweep',
    'crash-backoff',
    '--sim',
    '--vary',
    'supervisor.restart.delay=0ms,[100ms,200ms,400ms]',
  ]);
  t.same(
    document.runs.map(({ metrics }) => metrics.dropped),
    [4, 10],
  );
  t.match(await exitdrill(dir, ['sweep', 'abrupt', '--vary', `${GRACE}=50ms,100`]), {
    exitCode: 2,
    stdout: /^$/,
    stderr: /--vary .*100 needs a unit/,
  });
});

t.test('tune', async (t) => {
  const dir = t.testdir();
  const tune = (range, goal = 'dropped=0', name = 'graceful-50ms') =>
    exitdrillJson(dir, ['tune', name, '--sim', '--vary', range, '--goal', goal]);
  t.match(await tune(`${GRACE}=10ms..2s`), { exitCode: 0, document: { value: '200ms', highestMiss: '199ms' } });
  t.match(await tune(`${GRACE}=10ms..150ms`), { exitCode: 1, document: { value: null, reason: /no value of/ } });
  t.match(await tune('supervisor.memory.limit=8MiB..1GiB', 'memoryKills=0', 'memory-hard'), {
    document: { reasonCode: 'memory-grows', reason: /^48MiB meets the goal/ },
  });
  t.match(await tune('supervisor.restart.limit=0..10', 'answered>=20', 'crash-limited'), { document: { value: '4' } });
  t.match(await tune(`${GRACE}=10ms..2s`, 'droped=0'), {
    exitCode: 2,
    stderr: /--goal droped=0: .*Did you mean "dropped"/,
  });
  t.match(await tune(`${GRACE}=10..2s`), { exitCode: 2, stderr: /is not a range/ });
});

t.test("tune works on a user's own server, and says how sure it is", async (t) => {
  const dir = project(t, { worker: { command: [process.execPath, server('echo.mjs')] }, load: { burst: 1 } });
  const { exitCode, stdout } = await exitdrill(dir, [
    'tune',
    'x',
    '--vary',
    'load.burst=1..5',
    '--goal',
    'answered>=2',
    '--repeat',
    '2',
  ]);
  if (skippedAsDisturbed(t, stdout)) return;
  t.equal(exitCode, 0);
  t.match(
    unwrapped(stdout),
    /load\.burst: 2 It met the goal in 2 of 2 runs, so with 95% confidence it does in at least 22% of runs/,
  );
});

function searched(meets, runs = 1) {
  const trials = [];
  for (;;) {
    const step = search({ low: 0, high: 1000, step: 1 }, trials, { runs, share: 0 });
    if (step.next !== 'try') return step.amount;
    trials.push({
      amount: step.amount,
      met: meets(step.amount, trials.filter(({ amount }) => amount === step.amount).length),
    });
  }
}

t.test('the search', async (t) => {
  const findsThreshold = fc.property(
    fc.nat(1100),
    (least) => searched((amount) => amount >= least) === (least > 1000 ? undefined : least),
  );
  t.doesNotThrow(() => fc.assert(findsThreshold, { seed: 5 }));
  t.equal(
    searched((amount) => amount >= 400 && amount < 600),
    400,
    'a goal that the high end misses',
  );
  t.equal(
    searched((amount, earlier) => amount >= 120 || (amount >= 100 && earlier < 2), 3),
    120,
    'a value that only sometimes meets it',
  );
});
