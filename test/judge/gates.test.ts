import t from 'tap';
import { unsteadyMetrics, withAccepted } from '#harness/judge/baseline/accept';
import { compare } from '#harness/judge/baseline/compare';
import { experimentOf } from '../support/experiment.js';
import { afterAttempts, ends, judged, request, starts } from '../support/history.js';

const SETTINGS = { worker: { fixture: { work: '100ms' } }, load: { burst: 1 } };
const served = (tookMs = 100, end = 200) => [
  starts(0, 100),
  request(1, 100, 100 + tookMs, end),
  request(2, 100, 101, 404),
  ends(2000),
];
const accepted = (histories, previous, label = 'ci', settings = SETTINGS) =>
  withAccepted(
    previous,
    experimentOf(settings),
    'real',
    histories.map((history) => judged(history).metrics),
    label,
  );
const BASELINE = accepted([served(100), served(120)]);

function against(
  history,
  { settings = SETTINGS, label = 'ci', named = true, required = false, stored = BASELINE } = {},
) {
  return judged(history, settings, { baseline: { stored, runner: { label, named }, required } });
}

const sampled = (count, pressure) =>
  Array.from({ length: count }, (_, index) => ({
    type: 'sampled',
    atMs: 50 * (index + 1),
    waitMs: 0,
    workerWaitMs: pressure?.waitMs ?? 0,
    workerRunMs: 100,
    ownCpuMs: 10,
    otherCpuMs: 0,
    stealMs: 0,
    ...pressure,
  }));
const CALM = sampled(10);
const BUSY = sampled(10, { waitMs: 35, otherCpuMs: 90 });

t.test('an exact metric fails whichever way it moves', async (t) => {
  const worse = against(served(100, 'closed'));
  t.equal(worse.verdict, 'fail');
  t.match(worse.baseline.differences, [
    { metric: 'answered', baseline: 1, now: 0, direction: 'worse' },
    { metric: 'dropped', direction: 'worse' },
  ]);
  const better = against([starts(0, 100), request(1, 100, 200, 200), ends(200)]);
  t.equal(better.verdict, 'fail');
  t.match(better.baseline.differences, [
    { metric: 'sent', direction: 'changed' },
    { metric: 'rejected', direction: 'better' },
  ]);
});

t.test('a varying metric gates only when worse beyond its range and tolerance, on its own runner', async (t) => {
  t.same(BASELINE.real.runners.ci.latencyP50Ms, [100, 120]);
  t.match(against(served(150)), { verdict: 'pass', baseline: { differences: { length: 0 } } });
  t.match(against(served(151)), { verdict: 'inconclusive', doubt: 'unconfirmed' });
  t.match(against(served(10)), {
    verdict: 'pass',
    baseline: { differences: [{ direction: 'better', regression: false }] },
  });
  const elsewhere = against(served(900), { label: 'laptop', named: false, required: true });
  t.equal(elsewhere.verdict, 'pass');
  t.ok(elsewhere.baseline.ungated.includes('latencyP50Ms'));
});

t.test('a gate never goes quiet', async (t) => {
  const weakened = {
    'there is no baseline for real runs': { stored: { version: 1 } },
    'no ranges for the runner "other"': { label: 'other' },
    'other settings (load.path was not set, is now /other)': {
      settings: { ...SETTINGS, load: { burst: 1, path: '/other' } },
    },
  };
  for (const [notice, options] of Object.entries(weakened)) {
    t.match(against(served(), options), { verdict: 'pass', baseline: { notices: [notice] } });
    t.match(against([served(), BUSY], { ...options, required: true }), { verdict: 'fail', reason: notice });
  }
  const settings = { ...SETTINGS, load: { burst: 2 } };
  t.match(
    against(served(100, 'closed'), { settings }),
    { verdict: 'fail', baseline: { state: 'stale' } },
    'a stale baseline is still compared',
  );
});

t.test('a baseline that lacks a metric does not match, and allows no loss under it', async (t) => {
  const { dropped: _, ...rest } = BASELINE.real.exact;
  for (const change of [{ exact: {} }, { exact: rest }, { runners: { ci: {} } }]) {
    const stored = { ...BASELINE, real: { ...BASELINE.real, ...change } };
    t.match(against(served(), { stored }).baseline, { state: 'incomplete', notices: ['the baseline lacks'] });
    t.equal(against(served(), { stored, required: true }).verdict, 'fail');
  }
  const { memoryKills: __, ...exact } = BASELINE.real.exact;
  const killed = (memoryKills, expect) =>
    compare(
      { ...BASELINE, real: { ...BASELINE.real, exact } },
      experimentOf({ ...SETTINGS, expect }),
      'real',
      { ...judged(served()).metrics, memoryKills },
      { label: 'ci', named: true },
    );
  t.match(killed(2), { state: 'incomplete', differences: [{ metric: 'memoryKills', now: 2, regression: true }] });
  t.same([killed(0).differences, killed(2, { memoryKills: 2 }).differences], [[], []]);
});

t.test('strict fails on an ungated metric', async (t) => {
  const on = (label) =>
    judged(served(), SETTINGS, {
      baseline: { stored: BASELINE, runner: { label, named: false }, required: true, strict: true },
    });
  t.equal(on('ci').verdict, 'pass');
  t.match(on('laptop'), { verdict: 'fail', reason: /has no range for .*latencyP50Ms/ });
});

t.test('descriptions, expectations, spellings and defaults do not make a baseline stale', async (t) => {
  const settings = {
    description: 'New words',
    worker: { fixture: { work: '0.1s', shutdown: 'graceful' } },
    supervisor: { stop: { grace: '10s' } },
    load: { burst: 1 },
    expect: { sent: 2 },
  };
  t.equal(against(served(), { settings }).baseline.state, 'current');
});

t.test('accepting', async (t) => {
  t.same(accepted([served(130)], BASELINE), BASELINE, 'keeps a range that the samples fit');
  t.same(accepted([served(400)], BASELINE).real.runners.ci.latencyP50Ms, [400, 400]);
  t.same(Object.keys(accepted([served()], BASELINE, 'laptop').real.runners), ['ci', 'laptop']);
  t.same(Object.keys(accepted([served()], BASELINE, 'laptop', { ...SETTINGS, load: { burst: 2 } }).real.runners), [
    'laptop',
  ]);
  t.same(
    unsteadyMetrics(experimentOf(SETTINGS), 'real', [judged(served(1)).metrics, judged(served(2, 'closed')).metrics]),
    ['answered', 'dropped'],
  );

  const personal = { worker: { command: ['/home/me/app'], env: { DB: 'db.internal' } }, load: { burst: 1 } };
  t.notMatch(
    JSON.stringify(accepted([served()], undefined, 'ci', personal)),
    /home|internal/,
    'keeps no path or host name',
  );
});

t.test('disturbance', async (t) => {
  const stateOf = (events) => judged([served(), events]).disturbance.state;
  t.equal(stateOf([]), 'unknown');
  t.equal(stateOf(CALM), 'calm');
  t.equal(stateOf(BUSY), 'disturbed');
  t.equal(
    stateOf(sampled(10, { waitMs: 40, ownCpuMs: 95, otherCpuMs: 5 })),
    'calm',
    'waiting behind its own processes',
  );
  t.equal(stateOf(sampled(10, { otherCpuMs: 50 })), 'calm', 'other work that nothing waited for');
  t.equal(stateOf(sampled(10, { stealMs: 10 })), 'disturbed');
  t.equal(stateOf([...CALM, { type: 'lagged', atMs: 300, lateMs: 80 }]), 'disturbed');
});

t.test('attempts', async (t) => {
  const runs = {
    pass: against([served(), CALM]),
    busyPass: against([served(), BUSY]),
    miss: against([served(100, 'closed'), CALM]),
    busyMiss: against([served(100, 'closed'), BUSY]),
    slow: against([served(900), CALM]),
  };
  const cases = [
    ['miss', 'fail'],
    ['busyPass', 'pass'],
    ['busyMiss', 'again'],
    ['busyMiss pass', 'pass'],
    ['busyMiss miss', 'fail'],
    ['busyMiss busyPass', 'again'],
    ['busyMiss busyPass busyPass', 'inconclusive'],
    ['busyMiss busyMiss busyMiss', 'inconclusive'],
    ['slow', 'again'],
    ['slow pass', 'pass'],
    ['slow slow', 'fail'],
    ['slow busyMiss slow', 'fail'],
    ['busyMiss busyMiss slow', 'inconclusive'],
  ];
  const decision = (names, policy) =>
    afterAttempts(
      names.split(' ').map((name) => runs[name]),
      policy,
    );
  for (const [names, wanted] of cases) t.equal(decision(names).verdict, wanted, names);
  t.match(
    decision('busyMiss busyPass busyPass').reason,
    /dropped 0 → 1, but the machine was busy.*3 attempts gave no clear answer\. Run it again on a less busy machine$/,
    'with what to do',
  );
  t.equal(
    decision('busyPass busyPass busyPass', { keepsMetrics: true }).verdict,
    'inconclusive',
    'accept wants a calm run',
  );
});
