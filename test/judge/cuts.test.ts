/** What tells the causes of a cut request apart, on made-up histories. */
import t from 'tap';
import { ends, exits, judged, request, signalled, starts, stops } from '../support/history.js';

const COMMAND = { worker: { command: 'x' } };
const findingsOf = (...pieces) => judged([starts(0, 10), ...pieces, ends(20_000)], COMMAND).findings;
const codesOf = (...pieces) => findingsOf(...pieces).map(({ code }) => code);
const asleep = (atMs, stages = {}) => ({
  type: 'surveyed',
  atMs,
  moment: 'stopping',
  processes: [{ pid: 101, name: 'node', generation: 1, listening: false, idle: true }],
  otherPorts: [],
  stages,
  idleConnections: 0,
  timeWait: 0,
});

t.test('a deadline cuts all that is under way', async (t) => {
  const drain = (...others) =>
    findingsOf(request(1, 20, 200, 'closed'), others, stops(100, { read: [1, 2] }), asleep(120), exits(330, 0));
  t.match(drain(...request(2, 20, 200, 'closed')), [{ code: 'drain-deadline-too-short', cause: /^The worker has a/ }]);
  for (const answeredMs of [199, 320])
    t.match(drain(...request(2, 20, answeredMs, 200)), [{ code: 'in-flight-lost', cause: /finished other requests/ }]);
  t.match(drain(...request(2, 20, 110, 200)), [
    { code: 'drain-deadline-too-short', cause: /Only one request was left/ },
  ]);
});

t.test('a request that outlasts its like tenfold is called stuck', async (t) => {
  const causeBeside = (otherMs) =>
    findingsOf(request(1, 20, 20 + otherMs, 200), request(2, 101, 9000, 'closed'), stops(100), exits(9000, 0))[0].cause;
  t.match(causeBeside(5), /these were stuck/);
  t.notMatch(causeBeside(3000), /stuck/);
});

t.test('a second signal is blamed only for what one signal would not have lost', async (t) => {
  const twice = (stage, ...rest) =>
    codesOf(request(1, 20, 150, 'closed'), stops(100, { [stage]: [1] }), signalled(140, 'SIGTERM', 'signal'), ...rest);
  for (const stage of ['read', 'unsent']) t.same(twice(stage, exits(150, 'SIGTERM')), ['second-signal-kills'], stage);
  t.same(twice('unsent', exits(150, 0)), [], 'a half-sent request, and a clean exit');
  t.same(twice('unsent', asleep(200), exits(300, 'SIGTERM')), [], 'the worker closed it, and raised the signal later');
  t.notOk(twice('read', request(2, 20, 320, 200), exits(330, 0)).includes('second-signal-kills'), 'the drain went on');
});

t.test('a worker that closes unread requests, and raises the signal again later, did not die of it', async (t) => {
  const thawed = (...rest) =>
    codesOf(
      request(1, 20, 130, 'reset'),
      signalled(90, 'SIGSTOP', 'freeze'),
      stops(100, { queued: [1] }),
      signalled(110, 'SIGCONT', 'thaw'),
      ...rest,
    );
  t.same(thawed(exits(130, 'SIGTERM')), ['in-flight-lost']);
  t.same(thawed(asleep(160, { unknown: [1] }), exits(240, 'SIGTERM')), ['in-flight-lost'], 'an exit that is seen late');
  t.same(thawed(asleep(160), exits(240, 'SIGTERM')), []);
});

t.test('a crash during the stop is not called a missing drain', async (t) => {
  const causeOf = (how) =>
    findingsOf(request(1, 20, 110, 'closed'), stops(100, { read: [1] }), exits(110, how))[0].cause;
  for (const how of [1, 'SIGSEGV']) t.match(causeOf(how), /crashed during the stop/);
  for (const how of [0, 143, 'SIGTERM']) t.match(causeOf(how), /does not drain/);
});

t.test('a 500 for a request that is completed during the drain is an error, and a 503 is not', async (t) => {
  const drained = (status, stages) =>
    codesOf(request(2, 20, 30, 200), request(1, 50, 300, status), stops(100, stages), exits(310, 0));
  for (const stages of [{ unsent: [1] }, { queued: [1] }]) {
    t.same(drained(500, stages), ['errors-while-draining']);
    t.same(drained(503, stages), []);
  }
});

t.test('under TLS, a clean close does not show that a request was read', async (t) => {
  const closedUnder = (protocol) =>
    judged(
      [
        starts(0, 10).map((event) => ({ ...event, runtime: 'Node' })),
        request(1, 20, 130, 'closed'),
        signalled(90, 'SIGSTOP', 'freeze'),
        stops(100, { queued: [1] }),
        signalled(110, 'SIGCONT', 'thaw'),
        exits(130, 0),
        ends(140),
      ],
      { worker: { command: 'x', protocol } },
    ).findings.length;
  t.same([closedUnder('http'), closedUnder('https')], [1, 0]);
});
