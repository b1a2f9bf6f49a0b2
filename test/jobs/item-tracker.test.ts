import fc from 'fast-check';
import t from 'tap';
import { History } from '#harness/core/history/history';
import { KINDS } from '#harness/kinds/index';
import { attemptSpans } from '#harness/kinds/jobs/attempt-spans';
import { hangsWithService } from '#harness/kinds/jobs/findings/hangs-with-service';
import { codes } from '../support/cli.js';
import { experimentOf } from '../support/experiment.js';
import { afterAttempts, decided, ends, exits, judged, signalled, starts } from '../support/history.js';

const JOBS = { kind: 'jobs', worker: { command: ['work'] }, enqueue: { command: ['fill'], items: 3 }, deadline: '10s' };

/** From lines such as `100 start 1`. */
const effects = (...lines) =>
  lines.map((line) => {
    const [atMs, verb, key] = line.split(' ');
    return { type: 'effect', atMs: Number(atMs), verb, key };
  });
const inspected = (view) => ({ type: 'inspected', atMs: 9999, failed: [], cancelled: [], metrics: {}, ...view });
const KILL = [signalled(200, 'SIGKILL', 'kill'), exits(201, 'SIGKILL'), decided(201, 0), starts(202, 210, 2)];
const audit = (pieces, settings = {}) =>
  judged([starts(0, 0), { type: 'enqueued', atMs: 5 }, ...pieces, ends(10_000)], { ...JOBS, ...settings });
const withItems = (items) => ({ enqueue: { command: ['fill'], items } });

t.test('each item ends in one outcome, by the log first and the system second', async (t) => {
  const result = audit(
    [
      effects(
        '10 start 1',
        '20 done 1',
        '10 start 2',
        '20 done 2',
        '30 start 2',
        '40 done 2',
        '10 start 3',
        '20 failed 3',
      ),
      effects('10 cancelled 4', '10 start 5', '10 start 7', '20 failed 7', '30 start 7', '40 done 7', '10 start 8'),
      inspected({ failed: ['1', '8'], metrics: { rows: 4 } }),
    ],
    { ...withItems(8), inspect: { command: ['look'] }, expect: { inspected: { rows: 5 } } },
  );
  t.match(result.metrics, {
    items: 8,
    completed: 2,
    duplicated: 1,
    failed: 2,
    cancelled: 1,
    stuck: 1,
    lost: 1,
    redone: 2,
    recoveryMs: null,
  });
  t.same(
    result.findings.map(({ code, message }) => `${code}: ${message.split(' w')[0]}`),
    ['item-lost: Item 6', 'item-repeated: Item 2', 'item-stuck: Item 5', 'item-failed: Items 3 and 8'],
  );
  t.match(result, { verdict: 'fail', reason: 'inspected.rows was 4, expected 5' });
});

t.test('whatever is logged, the outcomes add up to the items', async (t) => {
  const line = fc.tuple(
    fc.constantFrom('queued', 'start', 'done', 'failed', 'cancelled'),
    fc.integer({ min: 1, max: 3 }),
  );
  const addsUp = (lines) => {
    const { metrics } = audit([effects(...lines.map(([verb, id], index) => `${10 + index} ${verb} ${id}`))]);
    const done = new Set(lines.flatMap(([verb, id]) => (verb === 'done' ? id : [])));
    return (
      Object.keys(KINDS.jobs.unit.outcomes).reduce((sum, outcome) => sum + metrics[outcome], 0) === 3 &&
      metrics.completed + metrics.duplicated === done.size
    );
  };
  t.match(fc.check(fc.property(fc.array(line, { maxLength: 20 }), addsUp), { seed: 6 }), { failed: false });
});

t.test('the order of the lines tells a stale worker from a lost acknowledgement', async (t) => {
  const of = (...lines) => audit([KILL, effects(...lines)], withItems(1));
  t.same(codes(of('100 start 1', '2200 start 1', '2300 done 1', '5000 done 1')), ['stale-worker']);
  t.same(codes(of('100 start 1', '199 done 1', '2200 start 1', '2300 done 1')), ['item-repeated']);
  t.same(codes(of('100 start 1', '2200 start 1', '2300 done 1', '2400 start 1', '2500 done 1')), ['item-repeated']);
  t.match(of('100 start 1', '2200 start 1', '2300 done 1'), {
    findings: { length: 0 },
    metrics: { redone: 1, recoveryMs: 2000 },
  });
});

t.test('a queue is blocked only if it is up, and its last items wait', async (t) => {
  const blocked = (...pieces) => codes(audit(pieces)).includes('queue-blocked');
  t.ok(blocked(KILL, effects('100 start 1')));
  t.notOk(blocked(KILL, effects('100 start 1'), inspected({ waiting: 0 })), 'the queue has forgotten them');
  t.notOk(blocked(KILL, effects('100 start 1', '300 start 3', '400 done 3')), 'a later item was done');
  t.notOk(blocked(KILL.slice(0, 2), effects('100 start 1')), 'no worker is up');
});

t.test('an item that has not come back may be under a long lease, and the finding says so', async (t) => {
  const seen = (...pieces) => audit([KILL, effects('100 start 1', '300 start 3', '400 done 3'), ...pieces]).findings;
  const lease = 'The run ended 9.8 s later, so a longer lease than that looks the same as none.';
  t.match(seen(), [
    {
      code: 'item-lost',
      message: `not started by the deadline. SIGKILL went to the worker 200 ms into the run. ${lease}`,
    },
    {
      code: 'item-stuck',
      message: `not done by the deadline. It was under way when SIGKILL went to the worker. ${lease}`,
    },
  ]);
  for (const { message } of seen(inspected({ waiting: 2 }))) t.match(message, /own view, 2 waited\.$/);
  for (const { message } of seen(inspected({ waiting: 0 }))) t.match(message, /own view, none waited\.$/);
});

t.test('a hang is found in the last of many outages, with no pass over the items for each', async (t) => {
  const [outages, everyMs] = [2000, 10_000];
  const history = new History();
  const add = (event) => history.add(event);
  add({ type: 'service', service: 'db', atMs: 0, event: { type: 'spawned', atMs: 0, generation: 1, pid: 1 } });
  for (let index = 0; index < outages; index++) {
    const [fromMs, toMs] = [index * everyMs, index * everyMs + (index === outages - 1 ? 8100 : 50)];
    effects(`${fromMs} start ${index}`).forEach(add);
    add({ type: 'stall-began', atMs: fromMs + 10, service: 'db', forMs: 8000 });
    effects(`${toMs} done ${index}`).forEach(add);
  }
  add(ends(outages * everyMs));
  let reads = 0;
  for (const span of attemptSpans(history)) {
    const { toMs } = span;
    Object.defineProperty(span, 'toMs', { get: () => ++reads && toMs });
  }
  t.match(hangsWithService.detect({ history }), /^Item 1999 was under way for 8.* none took over 50 ms/);
  t.ok(reads < 100 * outages, `${reads} reads`);
});

t.test('books that cannot be trusted are inconclusive, and accuse nobody', async (t) => {
  for (const [pieces, reason] of [
    [[effects('10 start 0')], 'logged the item "0", which was never said to be enqueued'],
    [
      [{ type: 'garbled', atMs: 1, why: 'it has the line "begin 1"' }],
      'the effects file cannot be read: it has the line "begin 1"',
    ],
    [
      [effects('10 start 1', '4000 done 1', '4000 start 2', '8000 done 2', '8000 start 3')],
      'still making progress at the deadline',
    ],
  ]) {
    t.match(
      audit(pieces, { expect: { lost: 0 } }),
      { verdict: 'inconclusive', reason, findings: { length: 0 } },
      reason,
    );
  }
});

t.test('a busy machine explains slow enqueueing, and no mistake in the effects file', async (t) => {
  const busy = { type: 'sampled', atMs: 50, waitMs: 200, ownCpuMs: 10, otherCpuMs: 90, stealMs: 0 };
  for (const mistake of [effects('10 start 0'), { type: 'garbled', atMs: 1, why: 'it has the line "begin 1"' }]) {
    const result = audit([busy, mistake]);
    t.equal(result.disturbance.state, 'disturbed');
    t.match(afterAttempts([result]), { verdict: 'inconclusive', reasonCode: 'invalid-evidence' });
    t.notMatch(result.reason, 'busy');
  }
  const stillEnqueueing = judged([starts(0, 0), busy, effects('10 start 0'), ends(10_000)], JOBS);
  t.equal(afterAttempts([stillEnqueueing]).verdict, 'again');
});

t.test('bad settings name their key and the fix', async (t) => {
  for (const [change, message] of [
    [{ kind: 'job' }, 'kind: "job" is unknown. Did you mean "jobs"?'],
    [{ deadline: undefined }, 'deadline: is missing'],
    [{ load: { burst: 1 } }, 'load: is an unknown key'],
    [withItems(['a', 'a']), 'enqueue.items[1]: "a" is listed twice'],
    [{ faults: [{ do: 'kill', when: { inFlight: 1 } }] }, 'counts requests. Use started or done.'],
    [{ faults: [{ do: 'kill', replica: 2, when: { done: 1 } }] }, 'there is no replica 2'],
    [{ expect: { dropped: 0 } }, 'expect.dropped: is an unknown key'],
  ]) {
    t.throws(() => experimentOf({ ...JOBS, ...change }), { message }, message);
  }
});

t.test('a short deadline excuses unfinished items, and not one that was done twice', async (t) => {
  const gated = (...lines) =>
    judged([starts(0, 0), { type: 'enqueued', atMs: 5 }, effects(...lines, '9900 start 2'), ends(10_000)], JOBS, {
      errors: true,
    });
  t.match(gated('10 start 1', '20 done 1'), {
    verdict: 'inconclusive',
    reason: /still making progress/,
    findings: { length: 0 },
  });
  t.match(gated('10 start 1', '20 done 1', '30 start 1', '40 done 1'), {
    verdict: 'fail',
    unaccepted: ['item-repeated'],
  });
});
