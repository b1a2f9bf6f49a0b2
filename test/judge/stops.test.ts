/** The findings about a stop, on made-up histories. */
import t from 'tap';
import { decided, ends, exits, judged, request, signalled, starts, stops } from '../support/history.js';

const COMMAND = { worker: { command: 'x' } };
const codes = ({ findings }) => findings.map(({ code }) => code);
const forbidding = (...absent) => ({ ...COMMAND, expect: { findings: { absent } } });
const fired = (atMs) => ({ type: 'fault-fired', atMs, fault: 0, do: 'stop' });
const watched = (atMs, process, seen = {}) => ({
  type: 'surveyed',
  atMs,
  moment: 'stopping',
  processes: [{ pid: 101, name: 'node', generation: 1, listening: false, ...process }],
  otherPorts: [],
  stages: {},
  idleConnections: 0,
  timeWait: 0,
  ...seen,
});

t.test('an exact finding is shown in place of a coarser one, and a gate on that one still fails', async (t) => {
  const cut = (idle) => [
    starts(0, 10),
    request(1, 20, 200, 'closed'),
    stops(100, { read: [1] }),
    watched(120, { idle }),
    exits(200, 1),
    ends(210),
  ];
  const result = judged(cut(true), forbidding('in-flight-lost'));
  t.match(result, { verdict: 'fail', findings: [{ code: 'drain-deadline-too-short', inPlaceOf: ['in-flight-lost'] }] });
  t.same(codes(judged(cut(false), COMMAND)), ['in-flight-lost'], 'a process that is busy exiting was not waiting');
});

t.test('only a failure code makes an exit unclean', async (t) => {
  const stopped = (how) =>
    codes(judged([starts(0, 10), request(1, 20, 30, 200), stops(100), exits(110, how), ends(120)], COMMAND));
  for (const how of [0, 143, 'SIGTERM']) t.same(stopped(how), [], `${how}`);
  for (const how of [1, 130, 'SIGABRT']) t.same(stopped(how), ['unclean-exit'], `${how}`);
});

t.test(
  'requests that are sent during the drain and cut off are counted, and the exit is not called lossless',
  async (t) => {
    const cut = [request(1, 200, 800, 'closed'), request(2, 790, 800, 'closed')];
    const { findings } = judged([starts(0, 10), stops(100), cut, exits(800, 1), ends(900)], COMMAND);
    t.match(findings, [{ code: 'in-flight-lost', message: /leaving 1 request .* may also have taken 1 request / }]);
    t.equal(findings.length, 1);
  },
);

t.test('a delay by idle connections is a warning, which `absent` lets pass', async (t) => {
  const idle = [200, 5900].map((atMs) => watched(atMs, {}, { idleConnections: 2 }));
  const stop = (...end) =>
    judged(
      [starts(0, 10), request(1, 20, 30, 200), stops(100), idle, ...end, ends(10_200)],
      forbidding('idle-connection-blocks-exit'),
    );
  t.match(stop(exits(6000, 0)), {
    verdict: 'pass',
    findings: [{ severity: 'warning', message: 'stayed up for 5.8 s' }],
  });
  const killed = [
    watched(10_070, {}, { idleConnections: 2, moment: 'deadline' }),
    signalled(10_100, 'SIGKILL', 'grace'),
    exits(10_101, 'SIGKILL'),
  ];
  t.match(stop(killed), { verdict: 'fail', findings: [{ severity: 'error' }] });
  t.same(codes(stop(exits(9000, 0))), [], 'an exit long after they closed is not their doing');
});

t.test('a request that came together with the signal and was closed accuses Node, and not Go', async (t) => {
  const closedBy = (runtime) =>
    codes(
      judged(
        [
          starts(0, 10).map((event) => ({ ...event, runtime })),
          request(1, 20, 130, 'closed'),
          signalled(90, 'SIGSTOP', 'freeze'),
          stops(100, { queued: [1] }),
          signalled(110, 'SIGCONT', 'thaw'),
          exits(130, 0),
          ends(140),
        ],
        COMMAND,
      ),
    );
  t.same([closedBy('Node'), closedBy('Go'), closedBy(undefined)], [['in-flight-lost'], [], []]);
});

t.test('a child that dies under load is replaced, not crash-looping, even if nothing was ever answered', async (t) => {
  const child = (type, atMs, pid) => ({
    type,
    atMs,
    pid,
    name: 'node',
    generation: 1,
    listening: type === 'child-ended',
  });
  const deaths = [child('child-ended', 500, 7), child('child-started', 550, 8), child('child-ended', 1500, 8)];
  const run = (...requests) => codes(judged([starts(0, 10), requests, deaths, ends(2000)], COMMAND));
  t.same(run(request(1, 20, 480, 'closed'), request(2, 900, 1480, 'reset')), ['worker-replaced']);
  t.same(run(request(1, 600, 601, 'refused')), ['crash-loop']);
});

t.test('a start that fails after a kill is stale state, unless it names the port', async (t) => {
  const restarted = (line) =>
    judged(
      [
        starts(0, 10),
        signalled(100, 'SIGKILL', 'kill'),
        exits(101, 'SIGKILL'),
        decided(101, 0),
        starts(102, undefined, 2),
        { type: 'logged', atMs: 150, generation: 2, line },
        exits(160, 1, 2),
        ends(170, 'never-ready'),
      ],
      COMMAND,
    );
  t.same(codes(restarted('app.lock is held')), ['stale-state-blocks-start']);
  t.notMatch(codes(restarted('Address already in use')).join(), 'stale');
});

t.test('a stream that is ended a millisecond after the signal was under way', async (t) => {
  const history = [
    starts(0, 10),
    fired(100),
    request(1, 20, 101, 200),
    stops(100, { responding: [1] }),
    exits(110, 0),
    ends(120),
  ];
  const faults = [{ do: 'stop', when: { responding: 1 }, needsInFlight: true }];
  t.equal(judged(history, { ...COMMAND, faults, load: { burst: 1, stream: 'http' } }).verdict, 'pass');
  t.equal(
    judged(history, { ...COMMAND, faults }).verdict,
    'inconclusive',
    'an ordinary response may have been sent before',
  );
});

t.test('a server that PID 1 left listening was not signalled, whatever the last survey caught', async (t) => {
  const one = (pid, parentPid, listening) => ({ pid, parentPid, listening, name: 'x', generation: 1, handles: [] });
  const survey = (atMs, moment, ...processes) => ({ ...stops(atMs)[1], moment, processes });
  const run = (listening) =>
    judged(
      [
        starts(0, 100).map((event) => ({ ...event, pid1: true })),
        request(1, 150, 300, 200),
        stops(200).with(1, survey(200, 'signal', one(101, 1, false), one(7, 101, false), one(8, 7, true))),
        survey(400, 'stopping', one(101, 1, false), one(8, 101, listening)),
        survey(600, 'stopping', one(101, 1, false), one(8, 101, false)),
        exits(610, 1),
        ends(700),
      ],
      COMMAND,
    );
  t.same([codes(run(true)), codes(run(false))], [['signal-not-forwarded'], ['unclean-exit']]);
});
