import { join } from 'node:path';
import t from 'tap';
import { planCheck } from '#harness/commands/check/plan';
import { History } from '#harness/core/history/history';
import { memoryTrend } from '#harness/core/history/memory-trend';
import { mayBeLeak } from '#harness/engine/load/memory-growth';
import { startPeak } from '#harness/kinds/shared/process/memory/start-spike';
import { mayJustBeSlow, whyNeverReady } from '#harness/kinds/shared/process/never-ready';
import { fixture } from '../support/check.js';
import { ROOT } from '../support/cli.js';
import { ends, exits, judged, request, signalled, starts } from '../support/history.js';
import { check } from '../support/recorded.js';

const measured = (atMs, rssMiB, more = {}) => ({ type: 'measured', atMs, generation: 1, rssMiB, ...more });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const found = ({ findings }) => findings.map(({ severity, code }) => `${severity} ${code}`);

/** One request each millisecond, and 100 readings of `mibAfter(requests)`. */
function loaded(requests, mibAfter, { runtime = 'Node', takesMs = () => 0.5, settings = {} } = {}) {
  const [spawned, listening, ready] = starts(0, 1);
  const readings = times(101, (index) => (index * requests) / 100);
  return judged(
    [
      [spawned, { ...listening, runtime }, ready],
      times(requests, (index) => request(index + 1, 10 + index, 10 + index + takesMs(index), 200)),
      readings.map((count) => measured(9 + count, mibAfter(count))),
      ends(3 * requests),
    ],
    settings,
  );
}

const leak = (requests) => 50 + requests * 0.0041;

t.test('a leak is told in requests, against the limit if there is one', async (t) => {
  const run = loaded(32_000, leak);
  t.same([found(run), run.verdict], [['warning memory-grows'], 'pass']);
  t.match(run.findings[0].message, 'by 41 MiB for each 10,000 requests; at this rate, 512 MiB after about 110,000.');
  const settings = { supervisor: { memory: { limit: '256MiB' } }, expect: { findings: { absent: ['memory-grows'] } } };
  const gated = loaded(32_000, leak, { settings });
  t.match(gated.findings[0].message, 'its limit of 256 MiB after about 50,000.');
  t.equal(gated.verdict, 'fail');
});

t.test('few requests name only a large leak', async (t) => {
  t.same(found(loaded(5000, (requests) => 50 + requests * 0.02)), []);
  t.same(found(loaded(12_000, (requests) => 50 + requests * 0.01)), ['note memory-grows']);
  t.same(found(loaded(400, (requests) => 50 + requests)), ['warning memory-grows']);
});

for (const [what, mibAfter, options] of [
  ['a warm-up', (requests) => 200 - 150 * Math.exp(-requests / 3000)],
  ['a cache that fills late', (requests) => leak(3 * Math.min(requests, 25_000))],
  ['a collector that runs now and then', (requests) => 50 + (requests % 3200) / 16],
  ['a large V8 heap that grows between collections', (requests) => 130 + requests / 170],
  ['collections that come ever later', (requests) => 50 + requests / 300 + ((requests % 3200) * requests) / 1e6],
  ["a JVM's young generation", (requests) => 200 + requests / 100, { runtime: 'Java' }],
  ['a large Go heap before its next collection', (requests) => 400 + requests / 100, { runtime: 'Go' }],
])
  t.test(`${what} is no leak`, async (t) => t.same(found(loaded(32_000, mibAfter, options)), []));

t.test('the swings of a warm heap do not keep the load going, and a leak among them does', async (t) => {
  const goesOn = (mibPerRequest) => {
    const mib = (index) => (index === 0 ? 57 : 100 + 200 * index * mibPerRequest + (index % 3) * 3.5);
    return mayBeLeak(
      memoryTrend(
        times(101, (index) => ({ requests: 200 * index, mib: mib(index) })),
        'Node',
      ),
    );
  };
  t.same([0, 0.0005, 0.001].map(goesOn), [false, false, true]);
});

t.test('requests that pile up are not called a leak', async (t) => {
  t.same(found(loaded(40_000, leak, { takesMs: (index) => index / 5 })), ['note memory-grows']);
});

function historyOf(pieces, loadedMs) {
  const history = new History();
  for (const event of [{ type: 'phase-began', atMs: loadedMs, phase: 0 }, ...pieces.flat()]) history.add(event);
  return history;
}

t.test('a spike at the start is measured against what follows', async (t) => {
  const started = (reading, laterMiB, more = []) =>
    found(judged([starts(0, 500), reading, measured(501, laterMiB), request(1, 510, 520, 200), more, ends(600)]));
  const peak = measured(200, 400, { peak: true });
  t.same(started(peak, 50), ['warning start-memory-spike']);
  t.same(started(peak, 300), [], 'the worker keeps what it loaded');
  t.same(started(measured(200, 90, { peak: true }), 20), [], 'too small to matter');
  t.same(started(measured(550, 400, { peak: true }), 50), [], 'a request did that');
  const lateLoad = [starts(0, 100), measured(101, 80), measured(400, 240), measured(520, 240), ends(600)];
  t.same(startPeak(historyOf(lateLoad, 500)), { peakMiB: 240, laterMiB: 240, isSpike: false }, 'it listened early');
  const forks = times(3, (pid) => [
    { type: 'child-started', atMs: 100, generation: 1, pid, name: 'fork' },
    { type: 'child-ended', atMs: 300, generation: 1, pid, name: 'fork' },
  ]);
  t.same(started(measured(200, 400), 100, forks.flat()), [], 'forks share their pages');
});

t.test('slow readers are blamed only for memory that their responses explain', async (t) => {
  const read = (responseMiB, risenMiB) =>
    found(
      judged([
        starts(0, 1),
        [measured(1, 50), measured(400, 50 + risenMiB)],
        times(6, (index) => request(index + 1, 10, 700, 200)),
        times(6, () => ({ type: 'read-slowly', atMs: 700, beganMs: 20, waitedMs: 500, bytes: responseMiB * 2 ** 20 })),
        ends(800),
      ]),
    );
  t.same(read(32, 180), ['warning buffers-for-slow-clients']);
  t.same(read(32, 40), [], 'one shared body, or the pieces that the kernel took');
  t.same(read(0.1, 180), [], 'the handler needs that much');
});

t.test('a busy machine does not explain a start that goes over its limit', async (t) => {
  const [spawned] = starts(0, 500);
  const killed = [measured(100, 300), signalled(101, 'SIGKILL', 'memory'), exits(102, 'SIGKILL')];
  const history = historyOf([spawned, killed, ends(200, 'never-ready')], 0);
  t.equal(mayJustBeSlow(history, { worker: {} }), false);
  t.match(whyNeverReady(history, { worker: {} }), 'it went over its memory limit while starting');
  t.equal(mayJustBeSlow(historyOf([spawned, ends(200, 'never-ready')], 0), { worker: {} }), true);
});

function drillsOf(options) {
  const { subject, target, drills } = planCheck({ command: ['true'], ...options });
  return drills.map((drill) => subject.build(drill, target, subject.assumedTimings));
}

t.test('writes are few, unless --soak asks for more', async (t) => {
  const sustained = (options) => drillsOf({ only: ['memory'], ...options })[1].settings.load[1];
  t.has(sustained({}), { requests: 150_000, duration: '2s' });
  t.has(sustained({ method: 'POST' }), { requests: 200 });
  t.has(sustained({ method: 'POST', soak: '1m' }), { requests: undefined, duration: '1m' });
  t.throws(() => sustained({ soak: 'long' }), { message: /^--soak: / });
});

t.test('--memory is the limit of every drill', async (t) => {
  for (const { name, settings } of drillsOf({ memory: '256MiB' }))
    t.same(settings.supervisor.memory, { source: 'pss', limit: '256MiB' }, name);
  t.throws(() => drillsOf({ memory: '256' }), { message: /^--memory: 256 needs a unit/ });
});

const UNDER_LOAD = [process.execPath, join(ROOT, 'test/support/servers/under-load.mjs')];

t.test('a rate limit ends the load, and is no finding', async (t) => {
  const summary = await check(t.testdir(), ['--only', 'memory'], UNDER_LOAD);
  t.same([summary.found, summary.verdict], [[], 'pass']);
  t.match(summary.notTried.join('\n'), /a small leak \(\d+ requests are too few to tell; \d+ more failed\)/);
});

t.test('an exit under the load is an error', async (t) => {
  const summary = await check(t.testdir(), ['--only', 'memory'], [...UNDER_LOAD, 'exits']);
  t.same([summary.found, summary.findings[0]?.drill, summary.exitCode], [['fails-without-fault'], 'memory', 1]);
});

t.test('a start that goes over --memory is named, though the server is never ready', async (t) => {
  const summary = await check(
    t.testdir(),
    ['--only', 'memory', '--memory', '200MiB'],
    fixture('start-memory-spike.mjs'),
  );
  t.same([summary.found, summary.exitCode], [['memory-kill'], 1]);
  t.match(summary.findings[0].message, /against a limit of 200 MiB, and was killed .*before it was ready/);
});
