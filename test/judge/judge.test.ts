import fc from 'fast-check';
import t from 'tap';
import { codes } from '../support/cli.js';
import { decided, ends, exits, judged, request, signalled, starts, stops } from '../support/history.js';

const fellTo = ({ losses }) => Object.fromEntries(losses.map((loss) => [loss.fellTo, loss.count]));

t.test('the same counts get different findings', async (t) => {
  const upToTheSignal = [starts(0, 100), request(1, 100, 251, 'closed'), stops(200, { read: [1] })];
  const killed = judged([...upToTheSignal, signalled(250, 'SIGKILL', 'grace'), exits(252, 'SIGKILL'), ends(253)]);
  const abrupt = judged([...upToTheSignal, exits(252, 0), ends(253)]);

  t.match(killed, {
    metrics: { dropped: 1, graceKills: 1, stopMs: 52 },
    causes: { closed: 1 },
    losses: [{ fellTo: 'grace-kill', stage: 'read' }],
  });
  t.same(codes(killed), ['grace-too-short']);
  t.match(killed.findings[0].message, 'had 50 ms after SIGTERM');
  t.match(abrupt, { metrics: { dropped: 1, graceKills: 0 }, losses: [{ fellTo: 'stop' }] });
  t.same(codes(abrupt), ['in-flight-lost']);
  t.same([killed.verdict, abrupt.verdict], ['pass', 'pass'], 'findings do not fail a run');
});

t.test('each loss around a crash falls to its own event', async (t) => {
  const result = judged(
    [
      starts(0, 100),
      request(1, 100, 140, 200),
      request(2, 150, 199, 'closed'),
      exits(200, 9),
      decided(200, 100),
      request(3, 250, 250, 'refused'),
      starts(300, 400, 2),
      request(4, 350, 350, 'refused'),
      request(5, 410, 420, 500),
      exits(2000, 9, 2),
      decided(2000, 'give-up', 2),
      request(6, 2100, 2100, 'refused'),
      ends(2200),
    ],
    { supervisor: { restart: { limit: 1 } } },
  );
  t.same(fellTo(result), { crash: 1, 'restart-delay': 1, starting: 1, none: 1, 'gave-up': 1 });
  t.match(result.metrics, {
    sent: 6,
    answered: 1,
    rejected: 1,
    dropped: 4,
    restarts: 1,
    restartDelayMs: 100,
    gaveUp: true,
    downtimeMs: 400,
  });
  t.same(codes(result), ['fails-without-fault', 'gave-up', 'replacement-fails', 'backoff-cost']);
});

t.test('a drop that came before a kill is not blamed on it', async (t) => {
  const history = [
    starts(0, 100),
    request(1, 100, 150, 'reset'),
    request(2, 100, 201, 'closed'),
    signalled(200, 'SIGKILL', 'kill'),
    exits(202, 'SIGKILL'),
    ends(203),
  ];
  t.same(fellTo(judged(history)), { none: 1, kill: 1 });
});

t.test('latency counts from the planned time, and what was not measured is null', async (t) => {
  const [sent, answered] = request(1, 130, 150, 200);
  const { metrics } = judged([starts(0, 100), { ...sent, plannedMs: 100 }, answered, ends(150)], {
    worker: { command: 'x' },
  });
  t.hasStrict(metrics, {
    latencyP50Ms: 50,
    sendLagP99Ms: 30,
    stopMs: null,
    peakRssMiB: null,
    peakReportedMiB: null,
    evicted: null,
  });
});

t.test('verdicts', async (t) => {
  const served = [starts(0, 100), request(1, 100, 140, 200)];
  const decision = (pieces, settings) => {
    const { verdict, reason } = judged(pieces, settings);
    return `${verdict}: ${reason}`;
  };
  t.equal(decision([served, ends(140)], { expect: { answered: 2 } }), 'fail: answered was 1, expected 2');
  t.equal(
    decision([served, ends(140)], { expect: { stopMs: { max: 5 } } }),
    'fail: stopMs was not measured, expected at most 5',
  );
  t.equal(
    decision([served, ends(140)], { expect: { findings: { present: ['gave-up'] } } }),
    'fail: gave-up was expected, and not found',
  );
  t.equal(
    decision([served, ends(140)], { sim: { expect: { answered: 2 } } }),
    'pass: undefined',
    'sim.expect does not hold a real run',
  );
  t.match(
    decision([served, ends(140)], { faults: [{ do: 'kill', when: { inFlight: 2 } }] }),
    /^inconclusive: faults\[0\] \(kill\) never fired/,
  );
  t.match(
    decision([starts(0), exits(50, 1), decided(50, 'give-up'), ends(50, 'never-ready')]),
    /^fail: the worker never got ready: it exited \(code 1\)/,
  );
  t.match(
    decision([served, ends(140, 'deadline')], { expect: { answered: 2 } }),
    /^inconclusive: it reached its deadline/,
  );
  t.match(judged([served, request(2, 100, 0, 200)[0]]), {
    verdict: 'inconclusive',
    partial: true,
    ending: 'cut-off',
    metrics: { sent: 1 },
  });

  const unsendable = [request(2, 100, 0, 200)[0], { type: 'unsendable', atMs: 101, id: 2, code: 'EMFILE' }];
  t.match(judged([served, unsendable, ends(140)]), {
    verdict: 'inconclusive',
    reason: /EMFILE/,
    metrics: { sent: 1, dropped: 0 },
  });
});

t.test('every request is accounted for, wherever the history is cut', async (t) => {
  const end = fc.constantFrom(200, 204, 404, 503, 'refused', 'reset', 'closed', 'truncated', 'malformed', 'timeout');
  const requests = fc.array(fc.tuple(fc.nat(1000), fc.nat(300), end), { maxLength: 40 });
  const total = (counts) => counts.reduce((sum, count) => sum + count, 0);
  const accounted = fc.property(requests, fc.integer({ min: 101, max: 900 }), fc.nat(1400), (all, crashMs, cutMs) => {
    const history = [
      starts(0, 100),
      exits(crashMs, 9),
      decided(crashMs, 50),
      starts(crashMs + 50, crashMs + 150, 2),
      all.map(([atMs, tookMs, how], index) => request(index + 1, atMs, atMs + tookMs, how)),
    ];
    const { metrics, causes, losses } = judged(history.flat(2).filter(({ atMs }) => atMs <= cutMs));
    const ended = all.filter(([atMs, tookMs]) => atMs + tookMs <= cutMs);
    return (
      metrics.sent === ended.length &&
      metrics.sent === metrics.answered + metrics.rejected + metrics.dropped &&
      metrics.dropped === ended.filter(([, , how]) => typeof how === 'string').length &&
      metrics.dropped === total(Object.values(causes)) &&
      metrics.dropped + metrics.rejected === total(losses.map(({ count }) => count))
    );
  });
  t.doesNotThrow(() => fc.assert(accounted, { seed: 3, numRuns: 200 }));
});
