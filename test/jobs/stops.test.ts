import t from 'tap';
import { fetchIn } from '#harness/commands/check/subjects/jobs/fetch';
import { History } from '#harness/core/history/history';
import { codes } from '../support/cli.js';
import { experimentOf } from '../support/experiment.js';
import { ends, exits, judged, signalled, starts, stops } from '../support/history.js';

const JOBS = { kind: 'jobs', worker: { command: ['work'] }, enqueue: { command: ['fill'], items: 2 }, deadline: '10s' };

/** From lines such as `100 start 1`. */
const effects = (...lines) =>
  lines.map((line) => {
    const [atMs, verb, key] = line.split(' ');
    return { type: 'effect', atMs: Number(atMs), verb, key };
  });
const run = (pieces, settings = {}) =>
  judged([starts(0, 0), { type: 'enqueued', atMs: 5 }, ...pieces, ends(10_000)], { ...JOBS, ...settings });
const fired = (atMs, action, fault = 0) => ({ type: 'fault-fired', atMs, fault, do: action });

t.test(
  'a SIGKILL at the end of the grace is blamed on the grace only if an item from before the signal outlasts it',
  async (t) => {
    const killed = [stops(200), signalled(1200, 'SIGKILL', 'grace'), exits(1201, 'SIGKILL'), starts(1202, 1210, 2)];
    const slow = run([killed, effects('100 start 1', '1300 start 1', '1400 done 1', '1400 start 2', '1500 done 2')]);
    t.same(codes(slow), ['grace-too-short']);
    const deaf = run([killed, effects('100 start 1', '900 done 1', '900 start 2', '1300 start 2', '1500 done 2')]);
    t.match(deaf.findings, [{ code: 'never-exits', message: /begun 1 more item/, cause: /goes on fetching/ }]);
  },
);

t.test('a stop interrupts an item only if that attempt never ends', async (t) => {
  const stopped = [stops(200), exits(400, 0), starts(401, 410, 2), effects('500 start 2', '600 done 2')];
  t.same(codes(run([stopped, effects('100 start 1', '2000 start 1', '2100 done 1')])), ['item-interrupted']);
  t.same(codes(run([stopped, effects('100 start 1', '300 failed 1', '2000 start 1', '2100 done 1')])), []);
  t.same(codes(run([stopped, effects('100 start 1', '405 done 1')])), [], 'a line that is read after the exit');
  t.same(codes(run([stopped, effects('50 start 1', '60 done 1', '100 start 1')])), [], 'an item that was found done');
  t.match(run([stopped, effects('100 start 1')]).findings, [
    { code: 'item-stuck', cause: /exited on the stop signal/ },
  ]);
});

t.test('a freeze has not met an item that another worker finished meanwhile', async (t) => {
  const faults = [{ do: 'freeze', for: '1s', when: { started: 1 }, needsInFlight: true }];
  const frozen = [fired(200, 'freeze'), signalled(200, 'SIGSTOP', 'freeze'), signalled(1200, 'SIGCONT', 'thaw')];
  const doneAt = (atMs) =>
    run([frozen, effects('100 start 1', `${atMs} done 1`, '1400 start 2', '1500 done 2')], { faults });
  t.match(doneAt(500), { verdict: 'inconclusive', reason: /found no item under way/ });
  t.equal(doneAt(1300).verdict, 'pass');
});

t.test('failsItem needs a failure in the worker that was running', async (t) => {
  const faults = [{ do: 'run', command: 'break-it', failsItem: true, when: { started: 1 } }];
  const stopped = [stops(200), fired(201, 'run'), exits(400, 0), starts(401, 410, 2)];
  const verdictOf = (...lines) => run([stopped, effects(...lines, '800 start 2', '900 done 2')], { faults }).verdict;
  t.equal(verdictOf('100 start 1', '300 failed 1', '500 start 1', '600 done 1'), 'pass');
  t.equal(verdictOf('100 start 1', '300 done 1', '500 start 2', '600 failed 2'), 'inconclusive');
});

t.test('the fetch is the longest reply before the first item, of an exchange that comes again', async (t) => {
  const fetchOf = (...steps) => {
    const history = new History();
    const exchanges = steps.flatMap(([atMs, label, bytes], id) => [
      { type: 'step', atMs, id, label },
      { type: 'step-replied', atMs, id, bytes },
    ]);
    const events = [{ type: 'phase-began', atMs: 100, phase: 0 }, ...exchanges, ...effects('200 start 1')];
    for (const event of events.sort((a, b) => a.atMs - b.atMs)) history.add(event);
    return fetchIn(history);
  };
  const polls = [
    [50, 'db: UPDATE job', 290],
    [190, 'db: UPDATE job', 300],
    [300, 'db: UPDATE job', 300],
  ];
  t.same(fetchOf(...polls, [150, 'db: SELECT FROM settings', 900]), { label: 'db: UPDATE job', minReply: 291 });
  t.equal(fetchOf([50, 'db: UPDATE job', 300], ...polls.slice(1)), undefined, 'no longer than an empty poll');
  t.match(fetchOf(...polls, [195, 'db: UPDATE job', 290]), { minReply: 291 }, 'an empty poll just after it');
  t.equal(fetchOf(), undefined);
});

t.test('minReply needs a reply', async (t) => {
  const faults = [{ do: 'stop', when: { step: { before: 'db: COMMIT', minReply: 10 } } }];
  t.throws(() => experimentOf({ ...JOBS, faults }), /minReply: applies only after an exchange/);
});

t.test('a stop has not met an item whose last line is read just after the signal', async (t) => {
  const faults = [{ do: 'replace', when: { started: 1 }, needsInFlight: true }];
  const stopped = [
    fired(200, 'replace'),
    { type: 'stopping', atMs: 200, generation: 1, reason: 'replace' },
    signalled(200, 'SIGTERM', 'replace'),
    exits(400, 0),
    starts(401, 410, 2),
  ];
  const doneAt = (atMs) =>
    run([stopped, effects('100 start 1', `${atMs} done 1`, '500 start 2', '600 done 2')], { faults }).verdict;
  t.same([doneAt(202), doneAt(300)], ['inconclusive', 'pass']);
});
