import { join } from 'node:path';
import t from 'tap';
import { execute } from '#harness/commands/run/worlds';
import { readOverride } from '#harness/core/config/overrides';
import { judge } from '#harness/kinds/experiment/evaluate';
import { readExperimentFile } from '#harness/storage/files/read-experiment';
import { check, fixture } from '../support/check.js';
import { codes, exitdrillJson, project, skippedAsDisturbed } from '../support/cli.js';

async function simulated(t, settings, ...set) {
  const experiment = readExperimentFile(
    join(project(t, settings), 'experiments/x.yaml'),
    set.map((each) => readOverride(each)),
  );
  const history = await execute(experiment, { world: 'simulated' });
  return { ...judge(experiment, history, { expectations: false }), generations: history.generations };
}

/** The delay before each restart, in seconds, for a worker that fails after `life`. */
async function delays(t, profile, generation, watched, ...set) {
  const settings = {
    worker: { fixture: { neverStarts: true } },
    supervisor: { profile },
    load: { burst: 1, start: watched },
    sim: { failedStart: generation },
  };
  const { generations } = await simulated(t, settings, ...set);
  return generations.flatMap(({ decided }) =>
    decided ? (decided.delayMs === undefined ? decided.decision : decided.delayMs / 1000) : [],
  );
}

t.test('each profile restarts, waits and gives up as its platform does', async (t) => {
  const always = 'supervisor.restart.when=always';
  for (const [args, expected] of [
    [
      ['kubernetes', '1ms', '11m'],
      [0, 10, 20, 40, 80, 160, 300, 300],
    ],
    [
      ['kubernetes', '601s', '31m'],
      [0, 0, 0],
    ],
    [['docker', '1ms', '1m'], ['stay-down']],
    [
      ['docker', '2s', '130s', always],
      [0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4, 12.8, 25.6, 51.2, 60],
    ],
    [
      ['docker', '10s', '35s', always],
      [0.1, 0.1, 0.1],
    ],
    [
      ['systemd', '1ms', '1m', always],
      [0.1, 0.1, 0.1, 0.1, 'give-up'],
    ],
    [['systemd', '2s', '16s', always], Array(7).fill(0.1)],
    [
      ['pm2', '1ms', '1m'],
      [...Array(15).fill(0), 'give-up'],
    ],
    [['pm2', '1ms', '30s', 'supervisor.restart.delay=1100ms'], Array(28).fill(1.1)],
    [
      ['supervisord', '1ms', '1m'],
      [1, 2, 3, 'give-up'],
    ],
    [
      ['supervisord', '1ms', '12s', 'supervisor.restart.limit='],
      [1, 2, 3, 3, 3],
    ],
    [
      ['supervisord', '2s', '15s'],
      [1, 1, 1, 1, 1],
    ],
    [
      ['runit', '900ms', '6s'],
      [1, 1, 1],
    ],
    [
      ['runit', '2s', '7s'],
      [0, 0, 0],
    ],
  ]) {
    t.same(await delays(t, ...args), expected, args.join(' '));
  }
});

t.test('each profile stops a worker that ignores it as its platform does', async (t) => {
  const signals = async (supervisor) => {
    const settings = {
      worker: { fixture: { shutdown: 'ignore' } },
      supervisor,
      load: { burst: 1 },
      faults: [{ do: 'stop', when: { answered: 1 } }],
    };
    const result = await simulated(t, settings);
    const [{ stopping, signals: sent }] = result.generations;
    t.same([result.verdict, codes(result)], ['pass', ['never-exits']]);
    return sent.map(({ signal, atMs }) => `${signal} ${(atMs - stopping.atMs) / 1000}`).join(', ');
  };
  for (const [supervisor, expected] of [
    [{ profile: 'kubernetes' }, 'SIGTERM 0, SIGKILL 30'],
    [{ profile: 'kubernetes', stop: { preStop: '5s' } }, 'SIGTERM 5, SIGKILL 30'],
    [{ profile: 'kubernetes', stop: { preStop: '1m' } }, 'SIGTERM 30, SIGKILL 32'],
    [{ profile: 'kubernetes', stop: { grace: '500ms' } }, 'SIGTERM 0, SIGKILL 0.5'],
    [{ profile: 'docker', stop: { preStop: '5s' } }, 'SIGTERM 5, SIGKILL 15'],
    [{ profile: 'systemd' }, 'SIGTERM 0, SIGCONT 0, SIGKILL 90'],
    [{ profile: 'pm2' }, 'SIGINT 0, SIGKILL 1.6'],
    [{ profile: 'supervisord' }, 'SIGTERM 0, SIGKILL 10'],
    [{ profile: 'runit' }, 'SIGTERM 0, SIGCONT 0'],
  ]) {
    t.equal(await signals(supervisor), expected);
  }
});

t.test('pm2 stops a worker that is over its memory gracefully, at its next look', async (t) => {
  const worker = { fixture: { memoryPerRequest: '10MiB', work: '1s' } };
  const { metrics, generations } = await simulated(t, {
    worker,
    supervisor: { profile: 'pm2', memory: { limit: '100MiB' } },
    load: { requests: 40, interval: '1s' },
  });
  t.match([metrics, generations[0].signals], [{ memoryKills: 1, restarts: 1 }, [{ signal: 'SIGINT', atMs: 30_000 }]]);
});

t.test('one sweep compares the six', async (t) => {
  const vary = 'supervisor.profile=kubernetes,docker,systemd,pm2,supervisord,runit';
  const { document } = await exitdrillJson(t.testdir(), [
    'sweep',
    'crash-immediate',
    '--sim',
    '--set',
    'load.requests=3000',
    '--vary',
    vary,
  ]);
  t.same(
    document.runs.map(({ metrics }) => [metrics.restarts > 0, metrics.gaveUp]),
    [
      [true, false],
      [false, false],
      [false, false],
      [true, true],
      [true, true],
      [true, false],
    ],
  );
});

t.test('in a container the tree dies with its main process, so a wrapper loses the requests', async (t) => {
  const summary = await check(
    t.testdir(),
    ['--profile', 'docker', '--only', 'plain,restart'],
    fixture('signal-not-forwarded.sh'),
  );
  if (!skippedAsDisturbed(t, summary.reasons))
    t.same([summary.counts('plain'), summary.found], [[0, 6], ['signal-not-forwarded']]);
});
