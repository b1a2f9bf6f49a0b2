import t from 'tap';
import { errorsMissing, goalOf, survivesCrash } from '#harness/commands/hunt/goal';
import { accept } from '#harness/commands/run/accept';
import { checkRunnable } from '#harness/commands/run/worlds';
import { maskedSettings } from '#harness/core/config/secrets/settings';
import { NO_MASKS } from '#harness/core/world/world';
import { answerOfCommand } from '#harness/engine/audit/invariants/answer';
import { invariantList } from '#harness/output/html/invariants';
import { describeInvariants } from '#harness/output/terminal/evidence';
import { remarksOn } from '#harness/output/text/suite-summary';
import { readBaseline } from '#harness/storage/store/baselines';
import { codes } from '../support/cli.js';
import { experimentOf } from '../support/experiment.js';
import { ends, judged, request, starts } from '../support/history.js';

const invariants = { a: { http: '/a' }, b: { command: 'true' } };
const HTTP = { worker: { fixture: {} }, load: { burst: 1 }, invariants };
const JOBS = { kind: 'jobs', worker: { command: 'w' }, enqueue: { command: 'e', items: 1 }, deadline: '1s' };

const tried = (atMs, moment, results) =>
  results.map((result, index) => {
    const seen = result === 'held' ? undefined : 'it printed <7>';
    return { type: 'invariant-tried', atMs, moment, name: 'ab'[index], result, seen };
  });

function run(after, { before = ['held', 'held'], more = [], expect, baseline } = {}) {
  const began = { type: 'invariants-began', atMs: 100 };
  const events = [starts(0, 10), tried(15, 'before', before), request(1, 20, 30, 200), more, began];
  return judged([events, tried(900, 'after', after), ends(900)], { invariants, expect }, { errors: true, baseline });
}

const outcome = ({ verdict, reasonCode, metrics }) => [verdict, reasonCode, metrics.invariantsBroken];

t.test('a broken invariant fails the run, and one that could not be asked keeps it from passing', async (t) => {
  t.same(outcome(run(['held', 'held'])), ['pass', undefined, 0]);
  t.same(outcome(run(['held', 'broken'])), ['fail', 'error-finding', 1]);
  t.same(outcome(run(['unknown', 'broken'])), ['fail', 'error-finding', 1]);
  for (const expect of [undefined, { invariantsBroken: 0 }]) {
    const unknown = run(['held', 'unknown'], { expect });
    t.same([outcome(unknown), codes(unknown)], [['inconclusive', 'invalid-evidence', null], []]);
  }
  t.same(outcome(run([])), ['inconclusive', 'invalid-evidence', null]);
});

t.test('expect accepts a broken invariant, but not one that could not be asked', async (t) => {
  for (const expect of [{ invariantsBroken: 1 }, { findings: { ignore: ['invariant-broken'] } }]) {
    t.equal(run(['held', 'broken'], { expect }).verdict, 'pass');
    t.equal(run(['unknown', 'broken'], { expect }).verdict, 'inconclusive');
  }
});

t.test('a baseline accepts each invariant by its name, and one with only the code accepts any', async (t) => {
  const [resultsDir, experiment] = [t.testdir(), experimentOf(HTTP)];
  const sample = { ...run(['broken', 'held'], { expect: { invariantsBroken: 1 } }), earlierAttempts: [] };
  await accept(experiment, [sample], 1, { resultsDir, runner: 'ci' });
  const stored = readBaseline(resultsDir, experiment);
  t.same(stored.real.findings, ['invariant-broken: a']);

  const baseline = { stored, runner: { label: 'ci', named: true } };
  t.equal(run(['broken', 'held'], { baseline }).verdict, 'pass');
  t.match(run(['held', 'broken'], { baseline }), {
    reasonCode: 'error-finding',
    findings: [{ about: ['b'], message: /^"b" is broken.* The baseline accepts this error only for "a"\.$/ }],
  });
  stored.real.findings = ['invariant-broken'];
  t.equal(run(['held', 'broken'], { baseline }).verdict, 'pass');
});

t.test('the finding has the name, the output and the faults', async (t) => {
  const fired = (atMs, fault, more) => ({ type: 'fault-fired', atMs, fault, do: 'run', ...more });
  const more = [fired(40, 0), fired(50, 1, { service: 'db' }), fired(60, 0)];
  t.equal(
    run(['broken', 'held'], { more }).findings[0].message,
    '"a" is broken: it printed <7>. The faults before that: run 2 times from 40 ms and run of db at 50 ms.',
  );
  t.match(run(['broken', 'held']).findings[0], { message: /No fault had fired/, cause: /^The load alone/ });
});

t.test('an invariant that was never seen to hold is not called broken', async (t) => {
  t.same(outcome(run(['broken', 'held'], { before: ['unknown', 'held'] })), ['inconclusive', 'invalid-evidence', null]);
});

function printing(outputs, policy = {}) {
  const [before, after] = outputs.map((output, index) => ({
    ...tried(15 + 800 * index, index ? 'after' : 'before', ['held'])[0],
    ...answerOfCommand({ failure: null, output, errors: '' }, undefined, NO_MASKS),
  }));
  return judged([starts(0, 10), before, request(1, 20, 30, 200), after, ends(900)], { invariants }, policy);
}

t.test('a command that starts to print rows, and has no output to match, gets a notice that quotes them', async (t) => {
  const notices = (...outputs) => printing(outputs).notices?.filter((notice) => notice.includes('output: ""')) ?? [];
  const counted = (count) => ` count\n-------\n     ${count}\n(1 row)\n`;
  for (const outputs of [
    ['', '7\n'],
    ['0\n', '7\n'],
    ['[]', '[7]'],
    [counted(0), counted(7)],
    [' id\n----\n(0 rows)\n\n', ' id\n----\n 7\n(1 row)\n'],
  ])
    t.match(notices(...outputs), [/held by its exit code alone: its command printed ".*7/]);
  t.same([notices('', '\n'), notices('checked 0 orders, ok', 'checked 20 orders, ok')], [[], []]);
});

t.test('output that was not compared is shown, and only new rows keep a strict run from passing', async (t) => {
  const report = ['checked 0 orders, ok', 'checked 20 orders, ok'];
  const shown = /its command printed "checked 20 orders, ok", which was not compared/;
  t.match(describeInvariants(printing(report)).join(' '), shown);
  t.match(remarksOn(printing(report)).join(' '), shown);

  const strict = { baseline: { stored: undefined, runner: { label: 'ci', named: false }, strict: true } };
  t.same([printing(report, strict).verdict, printing(['', '7']).verdict], ['pass', 'pass']);
  t.match(printing(['', '7'], strict), {
    verdict: 'inconclusive',
    reason: /^--strict wants the rows of the invariant "a"/,
  });
});

t.test('a busy machine does not excuse a broken invariant', async (t) => {
  const more = { type: 'lagged', atMs: 50, lateMs: 400 };
  for (const expect of [undefined, { invariantsBroken: 0 }])
    t.has(run(['held', 'broken'], { more, expect }), { verdict: 'fail', disturbance: { state: 'disturbed' } });
});

t.test('a worker that is started for an invariant finishes no item', async (t) => {
  const effect = (atMs, verb) => ({ type: 'effect', atMs, verb, key: '1' });
  const { metrics } = judged(
    [
      [starts(0, 10), tried(0, 'before', ['held']), { type: 'enqueued', atMs: 20 }, effect(30, 'start')],
      [{ type: 'invariants-began', atMs: 1000 }, effect(1100, 'done'), tried(1200, 'after', ['held']), ends(1200)],
    ],
    { ...JOBS, invariants: { a: invariants.b } },
  );
  t.has(metrics, { completed: 0, stuck: 1, invariantsBroken: 0 });
});

t.test('every format shows each invariant', async (t) => {
  const result = run(['held', 'broken']);
  t.match(describeInvariants(result).join('\n'), /held +a\n +broken +b/);
  t.has(new Set(remarksOn(result)), new Set(['invariant "a": held', 'invariant "b": broken']));
  t.match(invariantList(result, 'x').text, /held<.*>a<.*broken<.*>b<small>It printed &#60;7/);
});

t.test('invariants are a goal of hunt that a crash must not miss, unless the finding is accepted', async (t) => {
  const goal = goalOf(experimentOf(HTTP));
  t.same([goal, survivesCrash(goal)], [{ invariantsBroken: 0 }, true]);
  t.ok(errorsMissing(goal).includes('invariant-broken'));
  const expect = { dropped: 0, findings: { ignore: ['invariant-broken'] } };
  t.same(goalOf(experimentOf({ ...HTTP, expect })), expect);
});

t.test('bad input has its place and its fix', async (t) => {
  const one = (invariant, base = HTTP) => ({ ...base, invariants: { a: invariant } });
  const cases = [
    [one({ output: '' }), /invariants\.a: does not say what to ask\. Add command or http/],
    [one({ command: 'x', http: '/' }), /invariants\.a\.http: cannot stand beside command/],
    [one({ command: 'x', headers: {} }), /invariants\.a\.headers: applies only to http/],
    [one({ http: '/orders/{id}' }), /only a request of the load has/],
    [one({ http: '/orders/{order}' }), /invariants\.a\.http: has \{order\}, which no earlier request of login keeps/],
    [one({ command: ['psql', '{db.url}'] }), /there is no service "db"/],
    [{ ...HTTP, load: { burst: 1, start: '0ms' } }, /invariants\.a\.http: cannot be asked before a load/],
    [
      { ...HTTP, worker: { command: 'w', protocol: 'grpc' }, load: { burst: 1, path: '/a.B/C' } },
      /"\/a" is not a gRPC/,
    ],
    [{ ...HTTP, invariants: undefined, expect: { invariantsBroken: 0 } }, /counts invariants, and there are none/],
    [one({ http: '/' }, JOBS), /needs a worker that listens/],
    [one({ http: '/' }, { ...JOBS, enqueue: { command: 'e', start: 'before-workers' } }), /no worker runs then/],
  ];
  for (const [settings, message] of cases) t.throws(() => experimentOf(settings), message);
});

t.test('the simulated world refuses both forms', async (t) => {
  for (const name of ['a', 'b']) {
    const experiment = experimentOf({ ...HTTP, invariants: { [name]: invariants[name] } });
    t.throws(() => checkRunnable('simulated', experiment), new RegExp(`invariants\\.${name}.*cannot be simulated`));
  }
});

t.test('stored settings keep no secret of an invariant, whatever its name', async (t) => {
  const settings = {
    invariants: { env: { command: ['psql', 'postgres://u:zebra-zebra@h/d'], output: 'zebra-zebra' } },
  };
  t.notMatch(JSON.stringify(maskedSettings(settings)), 'zebra');
});
