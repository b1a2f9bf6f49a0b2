/** Runs that look alike, and the fact that tells their causes or severities apart. */
import t from 'tap';
import { codes } from '../support/cli.js';
import { decided, ends, exits, judged, request, signalled, starts, stops } from '../support/history.js';

const SERVER = { worker: { command: ['server'] } };
const GATED = { errors: true };
const fired = (atMs, name) => ({ type: 'fault-fired', atMs, fault: 0, do: name });
const surveyed = (atMs, moment, seen) => ({ ...stops(atMs)[1], moment, ...seen });
const main = (listening) => ({ pid: 101, name: 'server', generation: 1, listening });
const finding = ({ findings }, code) => findings.find((each) => each.code === code);
const blamed = ({ losses }) => [...new Set(losses.map(({ fellTo }) => fellTo))].sort();

t.test('a kill over silent connections is a warning, and over kept-alive ones an error', async (t) => {
  const run = (silent, load) =>
    judged(
      [
        starts(0, 10),
        request(1, 20, 30, 200),
        load.slice(1).map(() => ({ type: 'phase-began', atMs: 35, phase: 1 })),
        Array(silent).fill({ type: 'connected-silently', atMs: 40, opened: true }),
        stops(100),
        surveyed(2090, 'deadline', { processes: [main(false)], idleConnections: 2 }),
        signalled(2100, 'SIGKILL', 'grace'),
        exits(2101, 'SIGKILL'),
        ends(2200),
      ],
      { ...SERVER, load },
      GATED,
    );
  const [silent, keptAlive] = ['silent', 'keep-alive'].map((connections) => ({ burst: 2, connections }));
  const outcome = (result) => [finding(result, 'idle-connection-blocks-exit').severity, result.verdict];
  t.same(outcome(run(2, [{ burst: 1 }, silent])), ['warning', 'pass']);
  t.same(outcome(run(0, [keptAlive])), ['error', 'fail']);
  t.same(outcome(run(2, [keptAlive, silent])), ['error', 'fail'], 'the silent ones may have been closed');
});

/** One request before a replace, one open at its signal, and two to the next worker. */
const replaced = ([before, during, ...after], settings = {}) =>
  judged(
    [
      starts(0, 10),
      before ? request(1, 20, 200, before) : [],
      request(2, 400, 600, during),
      fired(499, 'replace'),
      stops(500, { read: [2] }),
      exits(610, 0),
      starts(620, 700, 2),
      ...after.map((end, index) => request(3 + index, 800 + 100 * index, 850 + 100 * index, end)),
      ends(2000),
    ],
    { ...SERVER, ...settings },
    GATED,
  );

t.test('a status that the worker gives with no fault is not put down to the stop', async (t) => {
  const always = replaced([500, 500, 500]);
  t.same([blamed(always), codes(always)], [['none'], ['fails-without-fault']]);
  t.notMatch(always.summary, /stop/);
  t.same(blamed(replaced([undefined, 500, 500])), ['none'], 'even if only the next worker shows that');

  const atStop = replaced([200, 500, 200]);
  t.same([blamed(atStop), codes(atStop)], [['stop'], ['errors-while-draining']]);
  t.notMatch(atStop.findings[0].cause, /with no stop/);
  t.match(replaced([undefined, 500]).findings[0].cause, /may also fail with no stop/);
});

t.test('a worker that answers nothing after its restart fails the run', async (t) => {
  for (const end of [500, 404, 'reset']) {
    const broken = replaced([200, 200, end, end]);
    t.same([broken.verdict, codes(broken)], ['fail', ['replacement-fails']], `${end}`);
  }
  t.match(
    replaced([200, 200, 500, 500]).findings[0].message,
    /^After the restart.* 2 requests failed \(2 with status 500\)/,
  );
  t.same(codes(replaced([200, 200, 500, 200])), []);
  t.equal(replaced([200, 200, 500, 500], { expect: { rejected: 2 } }).verdict, 'pass');
});

t.test('a release that answers nothing fails the run', async (t) => {
  const deployed = (status) =>
    judged(
      [
        starts(0, 10),
        request(1, 20, 30, 200),
        fired(100, 'deploy'),
        starts(101, 200, 2).map((event) => ({ ...event, replica: 2 })),
        stops(210),
        exits(220, 0),
        { type: 'deploy-ended', atMs: 230, beganMs: 100, stalled: false, started: [2] },
        request(2, 300, 310, status, { replica: 2 }),
        ends(400),
      ],
      SERVER,
      GATED,
    );
  t.match(deployed(500), { verdict: 'fail', findings: [{ message: /^After the deploy/, cause: /release is broken/ }] });
  t.same(codes(deployed(200)), []);
});

t.test('which writes are gone tells the cause', async (t) => {
  /** Writes answered at these times, of which the first `kept` are stored, and one more after the restart. */
  const cause = (
    answeredMs,
    kept,
    ending = [signalled(5000, 'SIGKILL', 'kill'), exits(5001, 'SIGKILL')],
    restart = starts(5100, 5200, 2),
  ) => {
    const last = answeredMs.length + 1;
    const writes = [...answeredMs, 6000].map((atMs, index) =>
      request(index + 1, atMs - 5, atMs, 200).map((event) => ({ ...event, write: index + 1 })),
    );
    const stored = [...(kept > 0 ? [[1, kept, 1]] : []), [last, last, 1]];
    const audit = [
      { type: 'audit-began', atMs: 7000, runId: 'run' },
      { type: 'audited', atMs: 7100, stored, output: '' },
    ];
    const pieces = [starts(0, 10), ending, restart, ...writes, audit, ends(7200)];
    return finding(judged(pieces, SERVER), 'confirmed-write-lost').cause;
  };
  t.match(cause([100, 2000, 4950], 2), /only the newest are gone. The response is sent before/);
  t.match(cause([100, 2000, 4950], 1), /Either writes are stored some time after .* or a file was cut short/);

  const allLost = cause([100, 2000, 4950], 0);
  t.match(allLost, /a file was left empty .* only in memory/);
  t.notMatch(allLost, /before the commit/);
  t.match(cause([4950], 0), /only in memory.* before the commit/, 'with no old write, nothing rules that out');
  t.notMatch(cause([100, 4950], 0, [stops(5000), exits(5050, 0)]), /rewritten/, 'an orderly exit cuts no write short');

  const besideReplica = (sinceMs) => [
    ...starts(sinceMs, 4990, 2).map((event) => ({ ...event, replica: 2 })),
    stops(5000),
    exits(5050, 0),
  ];
  t.match(cause([100, 4500, 4950], 1, besideReplica(4000), []), /Either the response .* or each replica keeps a copy/);
  t.notMatch(cause([100, 4500, 4950], 1, besideReplica(4800), []), /replica/, 'one was lost before that replica began');
});

t.test('a reload is not called ignored where there is no worker to replace', async (t) => {
  const reloaded = (processes, change = {}) =>
    judged(
      [
        starts(0, 10),
        surveyed(99, 'signal', { processes }),
        signalled(100, 'SIGHUP', 'signal'),
        { type: 'reload-ended', atMs: 5100, generation: 1, beganMs: 100, started: 0, ended: 0, kept: 0, ...change },
        request(1, 200, 210, 200),
        ends(5200),
      ],
      SERVER,
      GATED,
    );
  t.match(reloaded([main(true)]), { findings: { length: 0 }, notices: [/cannot see whether the reload took effect/] });
  const two = [main(true), { ...main(true), pid: 102 }];
  t.match(reloaded(two), {
    verdict: 'pass',
    findings: [{ code: 'reload-ignored', cause: /or the server reloads in place/ }],
  });
  t.match(reloaded(two, { started: 1, kept: 1 }).findings, [{ cause: /^The old workers/ }]);
});

t.test("a start-up script's commands are no crash loop", async (t) => {
  const found = (name, stepMs, more = []) => {
    const children = [1, 2, 3, 4, 5, 6].map((n) => ({
      type: 'child-ended',
      atMs: n * stepMs,
      generation: 1,
      pid: n,
      name,
    }));
    return codes(judged([starts(0), children, more, ends(6500, 'never-ready')], SERVER));
  };
  t.same(found('node', 1000), ['crash-loop']);
  t.same(found('bash', 1000), [], 'subshells');
  t.same(found('readlink', 50), [], 'over early in the wait');
  t.same(found('readlink', 1000, [{ type: 'listening', atMs: 6100, generation: 1 }]), [], 'over once it listened');
});

t.test("a pid file is blamed only on the worker's own word", async (t) => {
  const failedStart = (atMs, generation, line) => [
    ...starts(atMs, undefined, generation),
    { type: 'logged', atMs: atMs + 5, generation, line },
    exits(atMs + 10, 1, generation),
  ];
  const first = (line) => judged([failedStart(0, 1, line), failedStart(20, 2, line), ends(99, 'never-ready')], SERVER);
  t.match(first('A server is already running. Check tmp/pids/server.pid.').findings, [
    { code: 'stale-state-blocks-start', cause: /^Another copy is running, or/ },
  ]);
  t.same(codes(first('open() "/run/app.pid" failed (13: Permission denied)')), ['crash-loop']);

  const killed = [starts(0, 10), signalled(50, 'SIGKILL', 'kill'), exits(51, 'SIGKILL')];
  const cause = (line) => judged([killed, failedStart(60, 2, line), ends(99, 'never-ready')], SERVER).findings[0].cause;
  t.match(cause('app.pid exists'), /takes that for a running copy/);
  t.match(cause('SyntaxError: Malformed JSON in file: db.json'), /or half-written data/);
});

t.test('a supervisor that gives up fails the run, unless that is allowed', async (t) => {
  const pieces = [starts(0, 10), request(1, 20, 30, 200), signalled(50, 'SIGKILL', 'kill'), exits(51, 'SIGKILL')];
  const verdict = (expect) => judged([pieces, decided(51, 'give-up'), ends(99)], { ...SERVER, expect }, GATED).verdict;
  t.same([verdict(undefined), verdict({ gaveUp: true })], ['fail', 'pass']);
});
