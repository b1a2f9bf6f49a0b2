import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { codes, exitdrill, exitdrillJson, project } from '../support/cli.js';
import { simulate } from '../support/experiment.js';

const times = (events) => events.map(({ atMs }) => atMs);
const worker = (fixture) => ({ worker: { fixture }, sim: { startup: '100ms' } });

t.test("the lesson's table comes out exactly, with the same bytes each time", async (t) => {
  // answered, rejected, dropped, restarts, restartDelayMs, peakReportedMiB
  const published = {
    'crash-immediate': [20, 0, 4, 5, 0, 8],
    'crash-backoff': [14, 0, 10, 3, 700, 8],
    'crash-limited': [12, 0, 12, 2, 0, 8],
    'never-starts-immediate': [0, 0, 8, 43, 0, 0],
    'never-starts-backoff': [0, 0, 8, 4, 1500, 0],
    'never-starts-limited': [0, 0, 8, 2, 0, 0],
    'memory-hard': [1, 0, 23, 1, 0, 48],
    'memory-soft': [24, 0, 0, 0, 0, 28],
    'graceful-500ms': [6, 0, 0, 0, 0, 0],
    'graceful-50ms': [0, 0, 6, 0, 0, 0],
    abrupt: [0, 0, 6, 0, 0, 0],
  };
  const dir = t.testdir();
  const { exitCode, document } = await exitdrillJson(dir, [
    'run',
    '--sim',
    '--require-baseline',
    '--repeat',
    '2',
    ...Object.keys(published),
  ]);
  t.equal(exitCode, 0);
  for (const [name, figures] of Object.entries(published)) {
    const runs = document.runs.filter((run) => run.name === name);
    const { answered, rejected, dropped, restarts, restartDelayMs, peakReportedMiB } = runs[0].metrics;
    t.same(
      [runs[0].world, answered, rejected, dropped, restarts, restartDelayMs, peakReportedMiB],
      ['simulated', ...figures],
      name,
    );
    t.equal(...runs.map((run) => readFileSync(join(dir, run.dir, 'history.ndjson'), 'utf8')));
  }
});

t.test('a command is not simulated', async (t) => {
  const { exitCode, stderr } = await exitdrill(project(t, 'load: { burst: 1 }\nworker:\n  command: [node]'), [
    'run',
    '--sim',
  ]);
  t.equal(exitCode, 2);
  t.match(stderr, 'x.yaml:3: worker.command: cannot be simulated');
});

t.test('phases follow one another on an absolute schedule, however slow the worker', async (t) => {
  const load = [
    { burst: 2 },
    { requests: 2, interval: '50ms', after: '10ms' },
    { rate: '3/s', duration: '1s' },
    { burst: 1, start: 'settled' },
  ];
  const { eventsOf } = await simulate({ ...worker({ work: '5s' }), load });
  t.same(times(eventsOf('sent')), [100, 100, 110, 160, 210, 543.333, 876.667, 5876.667]);
});

t.test('triggers', async (t) => {
  const firedAt = async (fault) => {
    const faults = [{ do: 'signal', signal: 'SIGWINCH', ...fault }];
    return times(
      (await simulate({ ...worker({ work: '250ms' }), load: { requests: 10, interval: '100ms' }, faults })).eventsOf(
        'signalled',
      ),
    );
  };
  t.same(await firedAt({ when: { at: '150ms' } }), [250]);
  t.same(await firedAt({ when: { inFlight: 3 }, after: '7ms' }), [307]);
  t.same(await firedAt({ when: { answered: 2 } }), [450]);
  t.same(await firedAt({ when: { log: 'started' } }), [100]);
  t.same(
    await firedAt({ when: { at: 0 }, every: '1s', times: 3 }),
    [100, 1100, 2100],
    'counted repeats outlast the load',
  );
  t.same(await firedAt({ when: { at: 0, every: '500ms' } }), [100, 600, 1100], 'uncounted repeats end with it');
  t.same(await firedAt({ when: { inFlight: 4 } }), []);
});

t.test('actions', async (t) => {
  const after = (fault, extra = {}, fixture = {}) =>
    simulate({
      ...worker({ work: '150ms', ...fixture }),
      load: { requests: 10, interval: '100ms' },
      faults: [{ when: { at: '220ms' }, ...fault }],
      ...extra,
    });

  t.match(await after({ do: 'stop' }), {
    metrics: { answered: 3, dropped: 7, restarts: 0, stopMs: 130, downtimeMs: 0 },
  });
  t.match(await after({ do: 'replace' }), { metrics: { answered: 8, dropped: 2, restarts: 0, downtimeMs: 230 } });
  t.match(await after({ do: 'kill' }), {
    metrics: { answered: 7, restarts: 1, downtimeMs: 100 },
    causes: { closed: 2, refused: 1 },
  });
  t.match(await after({ do: 'signal', signal: 'SIGINT' }), { metrics: { dropped: 2, restarts: 1 } });
  t.match(await after({ do: 'signal', signal: 'SIGINT' }, { supervisor: { restart: { when: 'failure' } } }), {
    metrics: { restarts: 0 },
  });
  t.match(await after({ do: 'freeze', for: '2s' }), { metrics: { answered: 10, latencyP99Ms: 2120 } });
  t.match(await after({ do: 'stop' }, { supervisor: { stop: { preStop: '300ms' } } }), { metrics: { answered: 6 } });
  t.match(await after({ do: 'stop' }, {}, { shutdown: 'ignore' }), {
    metrics: { answered: 10, graceKills: 1, stopMs: 10_000 },
  });
  t.match(await after({ do: 'stop' }, {}, { shutdown: 'reject' }), {
    metrics: { answered: 3, rejected: 1, dropped: 6 },
  });
  t.match(await after({ do: 'kill' }, { supervisor: { restart: { when: 'never' } } }, { crashAfter: 1 }), {
    verdict: 'fail',
    reason: /by itself; .*did nothing/,
  });
});

t.test('a frozen worker times requests out, and liveness replaces it', async (t) => {
  const frozen = {
    ...worker({}),
    load: { requests: 3, interval: '1s', timeout: '500ms' },
    faults: [{ do: 'freeze', for: '5s', when: { at: '500ms' } }],
  };
  t.match(await simulate(frozen), { causes: { timeout: 2 }, losses: [{ fellTo: 'freeze' }] });
  const watched = await simulate({
    ...frozen,
    supervisor: { restart: { when: 'failure' }, stop: { grace: '1s' }, liveness: { failures: 1 } },
  });
  t.match(watched.metrics, { livenessKills: 1, graceKills: 1, restarts: 1 });
  t.same(codes(watched), ['worker-hung']);
});

t.test('every wait has an end', async (t) => {
  const neverStarts = { worker: { fixture: { neverStarts: true }, ready: { timeout: '2s' } }, load: { burst: 1 } };
  t.match(await simulate(neverStarts), {
    verdict: 'fail',
    ending: 'never-ready',
    lastLogLines: ['cannot start'],
    history: { endMs: 2000 },
  });
  t.match(await simulate({ ...neverStarts, supervisor: { restart: { limit: 1 } } }), {
    verdict: 'fail',
    history: { endMs: 60 },
  });
  t.match(await simulate({ ...worker({ work: '5s' }), load: { burst: 1 }, deadline: '1s' }), {
    verdict: 'inconclusive',
    partial: true,
  });
  t.match(await simulate({ ...worker({}), load: [{ burst: 1 }, { burst: 1, start: 'signalled' }] }), {
    verdict: 'inconclusive',
    reason: /load\[1\] never began/,
  });
});
