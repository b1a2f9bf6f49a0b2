import t from 'tap';
import { leastPeakPssKiB, leastPeakRssKiB } from '#harness/worlds/os/memory-peak';
import { codes, exitdrillJson, project, server } from '../support/cli.js';
import { ends, exits, judged, request, starts } from '../support/history.js';
import { needs, python } from '../support/programs.js';

const MIB = 1024;
/** Each process is its RSS, its peak and its page faults. */
const samples = (...processes: [number, number, number][]) =>
  new Map(
    processes.map(([rss, peak, pageFaults], pid) => [
      pid,
      { rssKiB: rss * MIB, peakKiB: peak * MIB, fileKiB: 0, sharableKiB: rss * MIB, pageFaults },
    ]),
  );

t.test('the least peak of a tree', async (t) => {
  const before = samples([10, 10, 0], [100, 100, 0]);
  const rssMiB = (now) => leastPeakRssKiB(before, now) / MIB;
  t.equal(rssMiB(samples([10, 90, 9], [100, 100, 0])), 190, 'a spike adds to an idle process');
  t.equal(
    rssMiB(samples([10, 90, 9], [100, 100, 50])),
    100,
    'but not to one that may have freed and retaken its memory',
  );
  t.equal(rssMiB(samples([10, 90, 9], [5, 100, 0])), 100, 'or has freed it');
  t.equal(rssMiB(samples([10, 10, 0], [100, 100, 0], [5, 90, 9])), 100, 'a new process may have inherited its peak');
  const later = samples([10, 90, 9], [100, 100, 0]);
  t.equal(leastPeakRssKiB(later, later) / MIB, 100, 'an earlier peak adds to nothing');

  const forked = samples([100, 100, 0], [100, 100, 0]);
  t.equal(
    leastPeakPssKiB(forked, samples([2, 105, 9], [100, 100, 0]), (pid) => [2, 100][pid] * MIB) / MIB,
    105,
    'pages that were shared at the peak count once',
  );
});

t.test('a peak over a hard limit counts though the worker ended before it could be killed', async (t) => {
  const peak = { type: 'measured', atMs: 250, generation: 1, rssMiB: 200, peak: true };
  const resultUnder = (memory: object) =>
    judged([starts(0, 100), request(1, 200, 240, 200), peak, exits(251, 0), ends(300)], { supervisor: { memory } });
  const over = resultUnder({ limit: '150MiB' });
  t.equal(over.metrics.memoryKills, 1);
  t.ok(codes(over).includes('memory-kill'));
  t.equal(resultUnder({ limit: '200MiB' }).metrics.memoryKills, 0);
  t.equal(resultUnder({ limit: '150MiB', action: 'stop' }).metrics.memoryKills, 0);
});

// The interval is longer than the run, so only the kernel's peak can show a spike.
async function run(t, way: string, memory?: object) {
  const experiment = {
    worker: { command: [python(), server('spikes.py'), way] },
    supervisor: { memory: memory && { interval: '1h', ...memory } },
    load: { requests: 2, interval: '300ms', timeout: '30s' },
    expect: { memoryKills: 0 },
  };
  return (await exitdrillJson(project(t, experiment), ['run', 'x'])).run;
}

t.test('a spike counts for peakRssMiB, with no limit', needs('python3'), async (t) => {
  t.ok((await run(t, 'alone')).metrics.peakRssMiB > 100);
});

for (const source of ['rss', 'pss', 'main-rss'])
  t.test(`${source}: a spike over a hard limit is a memory kill`, needs('python3'), async (t) => {
    const result = await run(t, 'alone', { limit: '90MiB', source });
    t.not(result.verdict, 'pass');
    t.ok(result.metrics.memoryKills > 0 && result.metrics.peakRssMiB > 90);
    t.ok(codes(result).includes('memory-kill'));
  });

t.test('a manager that polls does not see a spike', needs('python3'), async (t) => {
  const { metrics } = await run(t, 'alone', { limit: '90MiB', action: 'stop' });
  t.match(metrics, { memoryKills: 0, answered: 2 });
  t.ok(metrics.peakRssMiB > 100);
});

for (const [way, source] of [
  ['in-turn', 'rss'],
  ['in-turn', 'pss'],
  ['shared', 'pss'],
])
  t.test(`${source}: a tree is not killed for the sum of its peaks (${way})`, needs('python3'), async (t) => {
    const { metrics } = await run(t, way, { limit: '190MiB', source });
    t.match(metrics, { memoryKills: 0, answered: 2 });
    t.ok(metrics.peakRssMiB > 100);
  });

for (const source of ['rss', 'pss'])
  t.test(`${source}: a spike counts together with what an idle process holds`, needs('python3'), async (t) => {
    t.ok((await run(t, 'beside-idle', { limit: '170MiB', source })).metrics.memoryKills > 0);
  });
