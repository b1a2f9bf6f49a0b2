/** What a busy machine can explain, and what it cannot. */
import t from 'tap';
import { accept } from '#harness/commands/run/accept';
import { withAccepted } from '#harness/judge/baseline/accept';
import { nextStretch } from '#harness/judge/stretch';
import { describeNoise } from '#harness/output/text/noise';
import { readBaseline } from '#harness/storage/store/baselines';
import { experimentOf } from '../support/experiment.js';
import {
  afterAttempts,
  attemptOf,
  decided,
  ends,
  exits,
  judged,
  request,
  signalled,
  starts,
  stops,
} from '../support/history.js';

const FIXTURE = { worker: { fixture: {} }, load: { burst: 1 } };
const COMMAND = { worker: { command: ['node', 'server.js'] }, load: { burst: 1 } };

/** Other programs keep the harness waiting throughout, and the worker for this many ms of every 50. */
const busy = (untilMs, workerWaitMs = 0, workerRunMs = 0) =>
  Array.from({ length: untilMs / 50 }, (_, index) => ({
    type: 'sampled',
    atMs: 50 * (index + 1),
    waitMs: 5,
    workerWaitMs,
    workerRunMs,
    ownCpuMs: 10,
    otherCpuMs: 90,
    stealMs: 0,
  }));

t.test('a hang stands, unless the worker itself was kept waiting for much of it', async (t) => {
  const hang = (machine) =>
    judged([starts(0, 100), request(1, 100, 10_100, 'timeout'), machine, ends(10_100)], { expect: { dropped: 0 } });
  t.match(hang(busy(10_100, 0.23)), {
    verdict: 'fail',
    disturbance: { state: 'disturbed' },
    weighing: { waitedMs: 46, during: 'during a request that timed out', marginMs: 2500, stands: true },
  });
  const [stands, doubted] = [hang(busy(10_100, 0.23)), hang(busy(10_100, 40))];
  t.match(doubted, { verdict: 'inconclusive', reason: /\d, but the machine was busy, which may explain that$/ });
  t.match(describeNoise(doubted).join(' '), /was busy\. In the worst .* up to 8 s .* 1\.25 s could .* may be to blame/);
  t.notMatch(stands.reason, /busy|waiting/, 'a failure that stands does not mention the machine');
  t.match(describeNoise(stands).join(' '), 'the machine is not to blame');
});

t.test('a 500 stands, and a status of overload does not', async (t) => {
  const rejected = (status, expect = { rejected: 0 }) =>
    judged([starts(0, 100), [1, 2, 3].map((id) => request(id, 100, 150, status)), busy(500, 30), ends(500)], { expect })
      .verdict;
  t.same([rejected(500), rejected(503)], ['fail', 'inconclusive']);
  const cut = (...ids) =>
    judged([starts(0, 100), ids.map((id) => request(id, 100, 150, 'reset')), busy(500, 30), ends(500)], {
      expect: { dropped: 0 },
    }).verdict;
  t.same([cut(1, 2), cut(1, 2, 3, 4, 5)], ['inconclusive', 'fail'], 'so does a worker that keeps cutting connections');
  t.same([rejected(500, { answered: 3 }), rejected(500, { rejected: 4 })], ['fail', 'inconclusive']);
});

t.test('a time is weighed against the waiting in its own stretch of the run', async (t) => {
  const stop = (max, machine) =>
    judged([starts(0, 100), stops(2000), exits(3000, 0), machine, ends(3000)], { expect: { stopMs: { max } } }).verdict;
  t.equal(stop(500, busy(1900, 45)), 'fail', 'the waiting was over before the stop');
  t.equal(stop(500, busy(3000, 5)), 'fail');
  t.equal(stop(900, busy(3000, 5)), 'inconclusive', 'a narrow miss');
  t.equal(stop(500, busy(3000, 20)), 'inconclusive');
});

t.test('a worker that never exits is named, unless it was waiting for a core', async (t) => {
  const killed = (waitMs) =>
    judged(
      [
        starts(0, 100),
        stops(200),
        signalled(10_200, 'SIGKILL', 'grace'),
        exits(10_201, 'SIGKILL'),
        busy(10_200, waitMs),
        ends(10_201),
      ],
      {
        expect: { findings: { absent: ['never-exits'] } },
      },
    ).verdict;
  t.same([killed(1), killed(40)], ['fail', 'inconclusive']);
});

t.test('a response that a late harness read after the signal does not show a request in flight', async (t) => {
  const drained = (...lag) =>
    judged(
      [
        starts(0, 100),
        request(1, 100, 480, 200),
        { type: 'fault-fired', atMs: 399, fault: 0, do: 'stop' },
        stops(400),
        exits(490, 0),
        lag,
        ends(500),
      ],
      {
        faults: [{ do: 'stop', when: { inFlight: 1 }, needsInFlight: true }],
      },
    ).verdict;
  t.same([drained(), drained({ type: 'lagged', atMs: 481, lateMs: 90 })], ['pass', 'inconclusive']);
});

const served = (tookMs, end = 200) => [starts(0, 100), request(1, 100, 100 + tookMs, end), ends(1000)];
const stretched = (stretch) => ({ type: 'began', atMs: 0, version: 1, world: 'real', stretch });
const stored = withAccepted(undefined, experimentOf(FIXTURE), 'real', [judged(served(100)).metrics], 'ci');
const gated = (pieces, settings = FIXTURE) =>
  judged(pieces, settings, { baseline: { stored, runner: { label: 'ci', named: true }, required: false } });
/** The worker's work takes five times as long as it would alone. */
const SLOWED = busy(1000, 40, 10);

t.test('a stretched run gates counts, and no time', async (t) => {
  const slow = gated([served(400), SLOWED]);
  const verdictAfter = (pieces, stretch = 8) =>
    afterAttempts([slow, gated([pieces, SLOWED, stretched(stretch)])]).verdict;
  t.match(slow, { doubt: 'disturbed', disturbance: { slowdown: 5 } });
  t.equal(verdictAfter(served(100)), 'pass');
  t.equal(verdictAfter(served(100, 'closed')), 'fail');
  t.equal(verdictAfter(served(400)), 'again', 'a time that is still worse neither passes nor fails');
  t.equal(
    verdictAfter([served(100, 'closed'), { type: 'lagged', atMs: 500, lateMs: 60 }]),
    'again',
    'too small a stretch',
  );
  t.match(gated([served(100), SLOWED, stretched(8)]), {
    stretch: 8,
    metrics: { answered: 1, latencyP50Ms: null },
    notices: [/repeated 8 times slower/],
  });
});

t.test('the stretch fits the slowdown, within bounds, and only a fixture gets one', async (t) => {
  const under = (settings) => attemptOf(gated([served(400), SLOWED], settings));
  const slow = under(FIXTURE);
  const stretchOf = (attempt, isLast = false) => nextStretch([attempt], isLast);
  const slowedBy = (slowdown) => ({ ...slow, disturbance: { ...slow.disturbance, slowdown } });
  t.equal(stretchOf(slow), 8);
  t.equal(stretchOf(slowedBy(100)), 16);
  t.same([stretchOf(slowedBy(1.2)), stretchOf(slowedBy(1.2), true)], [undefined, 2], 'a brief disturbance');
  t.same(
    [30_000, 90_000].map((durationMs) => stretchOf({ ...slow, durationMs })),
    [4, undefined],
  );
  const unconfirmed = { ...slow, objections: slow.objections.map((each) => ({ ...each, weighing: { stands: true } })) };
  t.same([stretchOf(unconfirmed), stretchOf(unconfirmed, true)], [undefined, 8], 'a time to confirm');
  t.equal(stretchOf(under(COMMAND)), undefined);
  t.equal(stretchOf(under({ ...FIXTURE, faults: [{ do: 'run', command: 'true', when: { at: '0ms' } }] })), undefined);
  t.equal(
    stretchOf(under({ ...FIXTURE, expect: { latencyP50Ms: { max: 200 } } })),
    undefined,
    'it could not test that expectation',
  );
});

t.test('accept on a busy machine', async (t) => {
  const experiment = experimentOf(COMMAND);
  const acceptRuns = (...histories) => acceptInto(t.testdir(), ...histories);
  const acceptInto = async (resultsDir, ...histories) => {
    const acceptance = await accept(
      experiment,
      histories.map((each) => ({ ...judged(each, COMMAND), earlierAttempts: [] })),
      histories.length,
      { resultsDir, runner: 'ci' },
    );
    return { ...acceptance, real: readBaseline(resultsDir, experiment)?.real };
  };
  const noisy = [served(400), SLOWED];

  const dir = t.testdir();
  const first = await acceptInto(dir, noisy);
  t.match(first, { verdict: 'pass', real: { busyRunners: ['ci'], runners: { ci: { latencyP50Ms: [400, 400] } } } });
  t.has(new Set(first.fromBusyRuns), new Set(['latencyP50Ms']));
  const baseline = { stored: readBaseline(dir, experiment), runner: { label: 'ci', named: true } };
  t.equal(judged(served(3000), COMMAND, { baseline }).reasonCode, 'unconfirmed', 'which gate a later run');
  const calm = await acceptInto(dir, served(390));
  t.same(
    [calm.real.runners.ci.latencyP50Ms, calm.real.busyRunners],
    [[390, 390], undefined],
    'calm ranges replace them',
  );
  const again = await acceptInto(dir, [served(900), SLOWED]);
  t.same([again.changed, again.leftOut.includes('latencyP50Ms')], [false, true], 'and stay');

  const ranges = await acceptRuns(noisy, served(100), served(110), served(120));
  t.same([ranges.leftOut, ranges.real.runners.ci.latencyP50Ms], [undefined, [100, 120]]);
  t.match(await acceptRuns([served(400, 'refused'), SLOWED]), {
    verdict: 'inconclusive',
    reason: /may explain 1 lost request/,
    real: undefined,
  });

  const killed = [
    starts(0, 100),
    request(1, 100, 150, 200),
    stops(200),
    signalled(600, 'SIGKILL', 'grace'),
    exits(601, 'SIGKILL'),
    ends(700),
  ];
  t.match(await acceptRuns([killed, busy(700, 40)]), { verdict: 'inconclusive', reason: /may explain graceKills/ });
  t.equal((await acceptRuns(killed)).real.exact.graceKills, 1);

  const restart = [
    starts(0, 100),
    exits(200, 9),
    decided(200, 0),
    starts(200, 300, 2),
    request(1, 250, 251, 'refused'),
    request(2, 310, 320, 200),
    ends(400),
  ];
  t.match(await acceptRuns([restart, stretched(8)]), {
    verdict: 'inconclusive',
    reason: /too busy to measure any times/,
  });
  const { real } = await acceptRuns([restart, SLOWED]);
  t.same([real.exact.dropped, real.exact.restarts, real.runners.ci.dropped], [undefined, 1, [1, 1]], 'a slow restart');
  const crash = [
    starts(0, 100),
    request(1, 100, 201, 'closed'),
    signalled(200, 'SIGKILL', 'kill'),
    exits(201, 'SIGKILL'),
    ends(400),
  ];
  t.equal((await acceptRuns([crash, SLOWED])).real.exact.dropped, 1, 'a kill loses requests on any machine');
  t.equal((await acceptRuns(restart)).real.exact.dropped, 1);

  const attempts = (...histories) =>
    afterAttempts(
      histories.map((each) => judged(each, COMMAND, { keepsMetrics: true })),
      { keepsMetrics: true },
    ).verdict;
  t.same(
    [attempts(noisy), attempts(noisy, noisy), attempts([served(400, 500), SLOWED], noisy)],
    ['again', 'pass', 'again'],
  );
});

t.test('ranges are kept or renewed together', async (t) => {
  const { metrics } = judged(served(100));
  const renewed = withAccepted(
    stored,
    experimentOf(FIXTURE),
    'real',
    [{ ...metrics, latencyP50Ms: 105, latencyP99Ms: 900 }],
    'ci',
  );
  t.match(renewed.real.runners.ci, { latencyP50Ms: [105, 105], latencyP99Ms: [900, 900] });
});

t.test(
  'a survey that a late harness recorded after the kill still counts, and with none nothing is claimed',
  async (t) => {
    const processes = [{ pid: 101, name: 'node', generation: 1, listening: false }];
    const survey = (atMs, moment, idleConnections) => ({ ...stops(atMs)[1], moment, processes, idleConnections });
    const findingWith = (...surveys) =>
      judged([
        starts(0, 100),
        stops(200),
        surveys,
        signalled(1200, 'SIGKILL', 'grace'),
        exits(1210, 'SIGKILL'),
        ends(1300),
      ]).findings[0];
    t.match(findingWith(survey(1230, 'deadline', 6)), { code: 'idle-connection-blocks-exit' });
    t.match(findingWith(survey(1000, 'stopping', 6), survey(1230, 'deadline', 0)), {
      code: 'idle-connection-blocks-exit',
    });
    t.match(findingWith(survey(1180, 'deadline', 0)), { code: 'never-exits', message: /No connection was left/ });
    t.match(findingWith(), { code: 'never-exits', message: /could not be seen/ });
  },
);

t.test('no drain is told from a short one only if the worker exits at once', async (t) => {
  const causeWith = (exitMs, ...machine) =>
    judged([
      starts(0, 100),
      request(1, 100, exitMs, 'closed'),
      stops(200, { read: [1] }),
      exits(exitMs, 0),
      machine,
      ends(450),
    ]).findings[0].cause;
  t.match(causeWith(210), /^The worker does not drain: /);
  t.match(causeWith(400), /or gives up on a short deadline/);
  t.match(causeWith(400, ...busy(450, 40)), /or gives up on a short deadline/);
});

t.test('a prompt exit that cuts requests off stands, and one after a long wait for a core does not', async (t) => {
  const verdictAt = (exitMs, how) =>
    judged(
      [
        starts(0, 100),
        request(1, 100, exitMs, 'closed'),
        stops(200, { read: [1] }),
        exits(exitMs, how),
        busy(1200, 40),
        ends(1200),
      ],
      { expect: { findings: { absent: ['in-flight-lost'] } } },
    ).verdict;
  t.same([verdictAt(230, 0), verdictAt(1200, 0), verdictAt(1200, 'SIGTERM')], ['fail', 'inconclusive', 'fail']);
});

t.test('an answer that came just after an engine passed the signal on shows no drain', async (t) => {
  const verdictAt = (answeredMs) =>
    judged(
      [
        starts(0, 100),
        request(1, 100, answeredMs, 200),
        { type: 'fault-fired', atMs: 199, fault: 0, do: 'stop' },
        stops(200).with(2, { ...signalled(200, 'SIGTERM', 'stop'), withinMs: 120 }),
        exits(700, 0),
        ends(700),
      ],
      { faults: [{ do: 'stop', when: { inFlight: 1 }, needsInFlight: true }] },
    ).verdict;
  t.same([verdictAt(330), verdictAt(400)], ['inconclusive', 'pass']);
});

t.test('a pass after a stretched attempt keeps no reason', async (t) => {
  const last = gated([served(100), SLOWED, stretched(8)]);
  t.strictSame(afterAttempts([gated([served(400), SLOWED]), last]), {
    verdict: 'pass',
    reasonCode: undefined,
    reason: undefined,
  });
});

t.test('a hiccup excuses no wrong data', async (t) => {
  const HICCUP = { type: 'lagged', atMs: 300, lateMs: 60 };
  const verdictOn = (pieces, settings, errors) => {
    const { verdict, disturbance } = judged([starts(0, 0), pieces.flat(2), HICCUP, ends(5000)], settings, { errors });
    return `${verdict}, ${disturbance.state}`;
  };
  const FAILS = 'fail, disturbed';
  const effects = (...lines) => [
    { type: 'enqueued', atMs: 5 },
    lines.map((line, index) => ({
      type: 'effect',
      atMs: 100 + index,
      verb: line.split(' ')[0],
      key: line.split(' ')[1],
    })),
  ];
  const jobs = (expect) => ({
    kind: 'jobs',
    worker: { command: ['work'] },
    enqueue: { command: ['fill'], items: 1 },
    deadline: '5s',
    expect,
  });

  const redone = effects('start 1', 'start 1', 'done 1');
  t.equal(verdictOn(redone, jobs({ redone: 0 })), FAILS);
  t.equal(verdictOn(effects('start 1'), jobs({ completed: 1 })), FAILS);
  t.equal(verdictOn(effects('start 1'), jobs(), true), FAILS);
  const twice = effects('start 1', 'start 1', 'done 1', 'done 1');
  for (const expect of [{ duplicated: 0 }, { completed: 1 }, undefined])
    t.equal(verdictOn(twice, jobs(expect), expect === undefined || undefined), FAILS, JSON.stringify(expect));
  const rows = { type: 'inspected', atMs: 4999, failed: [], cancelled: [], metrics: { rows: 2 } };
  t.equal(
    verdictOn([effects('start 1', 'done 1'), rows], {
      ...jobs({ inspected: { rows: 1 } }),
      inspect: { command: ['look'] },
    }),
    FAILS,
  );

  const overLimit = [request(1, 10, 201, 'closed'), signalled(200, 'SIGKILL', 'memory'), exits(201, 'SIGKILL')];
  const limited = { supervisor: { memory: { limit: '64MiB' } } };
  t.equal(verdictOn(overLimit, { ...limited, expect: { memoryKills: 0 } }), FAILS);
  t.equal(verdictOn(overLimit, limited, true), FAILS);

  const [sent, timedOut] = request(1, 250, 350, 'timeout');
  const doneTwice = [
    { ...sent, key: 'k' },
    timedOut,
    [400, 500].map((atMs) => ({ type: 'effect', atMs, verb: 'done', key: 'k' })),
  ];
  const slowed = [doneTwice, SLOWED];
  t.equal(verdictOn(slowed, { expect: { dropped: 0 } }), 'inconclusive, disturbed', 'it may explain a timeout');
  t.equal(verdictOn(slowed, { expect: { dropped: 1 } }, true), FAILS, 'but not the row that the retry doubled');
});
