/** Exchanges that end in good order on the wire, and are no answer. */
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { execute } from '#harness/commands/run/worlds';
import { judge } from '#harness/kinds/experiment/evaluate';
import { MessageSplitter } from '#harness/worlds/protocols/http2/grpc/messages';
import { codes, server } from '../support/cli.js';
import { experimentOf } from '../support/experiment.js';
import { ends, exits, judged, request, signalled, starts, stops } from '../support/history.js';

/** As `exitdrill run` judges it, so that an error fails the run. */
async function playAndJudge(settings, world) {
  const experiment = experimentOf(settings);
  const history = await execute(experiment, { world });
  return { ...judge(experiment, history, { expectations: true, errors: true }), history };
}

const node = (file, ...args) => [process.execPath, server(file), ...args];
const outcomes = ({ history }) =>
  [...history.requests].map(({ outcome, cause, status }) => `${outcome} ${cause ?? status}`);
const sockets = (path, load = {}, faults = undefined) =>
  playAndJudge(
    { worker: { command: node('sockets.mjs') }, load: { burst: 1, path, stream: 'websocket', ...load }, faults },
    'real',
  );

t.test('a handshake that a browser would refuse is malformed', async (t) => {
  for (const path of ['/wrong-key', '/no-key']) {
    const run = await sockets(path);
    t.same([outcomes(run), codes(run)], [['dropped malformed'], ['fails-without-fault']]);
  }
  const ownKey = { headers: { 'Sec-WebSocket-Key': 'dGhlIHNhbXBsZSBub25jZQ==' } };
  t.same(outcomes(await sockets('/close/1000', ownKey)), ['answered 101']);
});

t.test('a close code that reports a failure is a rejection, and an error', async (t) => {
  for (const code of [1008, 1011]) {
    const run = await sockets(`/close/${code}`);
    t.same(outcomes(run), [`rejected ${code}`]);
    t.same([run.verdict, codes(run)], ['fail', ['websocket-closed-with-error']]);
  }
  t.same(codes(await sockets('/close/4401')), ['websocket-closed-with-error']);
});

t.test('at a stop, 1011 is an error, and a code that asks the client to come back is none', async (t) => {
  const stopped = (code) =>
    sockets(`/stop/${code}`, { messages: { text: 'a {n}', interval: '10ms' } }, [
      { do: 'stop', when: { log: 'echoed a 2' } },
    ]);
  const errorsOf = ({ findings }) => findings.flatMap(({ code, severity }) => (severity === 'error' ? code : []));
  t.same(errorsOf(await stopped(1011)), ['websocket-closed-with-error']);
  for (const code of [1001, 1012, 4000]) t.same(errorsOf(await stopped(code)), []);
});

t.test('a WebSocket that never replies is an error', async (t) => {
  const run = await sockets('/silent', { messages: { text: 'ping', interval: '10ms' }, timeout: '1500ms' });
  t.same([run.verdict, codes(run)], ['fail', ['websocket-never-replies']]);
});

t.test('a silence is weighed against its length, the other sockets and a freeze', async (t) => {
  const load = { burst: 2, stream: 'websocket', messages: { text: 'ping' } };
  const socket = (id, endedMs, repliedMs) => [
    ...request(id, 100, endedMs, 101),
    { type: 'message-sent', atMs: 150, id },
    ...(repliedMs ? [{ type: 'message-replied', atMs: repliedMs, id }] : []),
  ];
  const of = (...pieces) => judged([starts(0, 50), ...pieces, ends(5000)], { worker: { command: ['x'] }, load });
  t.same(codes(of(socket(1, 1150), socket(2, 1150, 160))), ['websocket-never-replies']);
  t.match(of(socket(1, 1150), socket(2, 1150, 1100)), { verdict: 'pass', findings: { length: 0 } });
  t.match(of(socket(1, 300)), { verdict: 'inconclusive', reason: /no WebSocket message got a reply/ });
  const frozen = of(socket(1, 1150), signalled(160, 'SIGSTOP', 'freeze'), signalled(1140, 'SIGCONT', 'thaw'));
  t.same([frozen.verdict, codes(frozen)], ['inconclusive', []]);
});

t.test('a gRPC call with status 0 needs whole messages, and as many as its method gives', async (t) => {
  const EXPECTED = {
    Ok: ['answered 0', 'answered 0'],
    NoMessage: ['dropped truncated', 'dropped truncated'],
    OnlyHeaders: ['dropped truncated', 'dropped truncated'],
    HalfPrefix: ['dropped truncated', 'dropped truncated'],
    HalfMessage: ['dropped truncated', 'dropped truncated'],
    OneAndAHalf: ['dropped truncated', 'dropped truncated'],
    Two: ['dropped malformed', 'answered 0'],
    EmptyStream: ['answered 0', 'dropped truncated'],
  };
  const names = Object.keys(EXPECTED);
  const methods = names.map((name) => `rpc ${name}(E) returns (${name === 'EmptyStream' ? 'stream ' : ''}E);`);
  const dir = t.testdir({ 'a.proto': `syntax = "proto3"; package a; message E {} service B { ${methods.join(' ')} }` });
  const load = names.map((name, index) => ({ burst: 1, path: `/a.B/${name}`, start: index ? 'settled' : 'ready' }));
  for (const [column, proto] of [join(dir, 'a.proto'), undefined].entries()) {
    const run = await playAndJudge({ worker: { command: node('streams.mjs'), protocol: 'grpc', proto }, load }, 'real');
    t.same(
      outcomes(run),
      Object.values(EXPECTED).map((row) => row[column]),
    );
  }
});

t.test('gRPC messages are found however the bytes are cut', async (t) => {
  const property = fc.property(
    fc.array(fc.uint8Array({ maxLength: 20 })),
    fc.integer({ min: 1, max: 30 }),
    (messages, size) => {
      const bytes = Buffer.concat(messages.flatMap((message) => [Buffer.from([0, 0, 0, 0, message.length]), message]));
      const found = [];
      const splitter = new MessageSplitter((message) => found.push([...message]));
      for (let at = 0; at < bytes.length; at += size) splitter.add(bytes.subarray(at, at + size));
      return !splitter.isInMessage && JSON.stringify(found) === JSON.stringify(messages.map((message) => [...message]));
    },
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 27, numRuns: 200 }));
});

t.test(
  'a response with no length that a stop cuts short is dropped, and one that it lets end is answered',
  async (t) => {
    const stopped = (how) =>
      playAndJudge(
        {
          worker: { command: node('unframed.mjs', how) },
          load: [{ burst: 5 }, { burst: 2, start: 'settled' }],
          faults: [{ do: 'stop', when: { responding: 7 }, after: '50ms' }],
        },
        'real',
      );
    const cut = await stopped('exits');
    t.match(cut, { causes: { truncated: 2 }, metrics: { answered: 5 } });
    t.same([cut.verdict, codes(cut)], ['fail', ['response-truncated']]);
    t.match(await stopped('drains'), { verdict: 'pass', metrics: { answered: 7 }, notices: undefined });
  },
);

/** A size stands for a body that ends in "x". */
function afterWhole(whole, atStop, form = 0) {
  const unframed = (body, form) => ({ unframed: { form, lastByte: 120, ...(body.bytes ? body : { bytes: body }) } });
  return judged(
    [
      starts(0, 50),
      whole.flatMap((body, index) => request(index + 2, 100 + index, 200 + index, 200, unframed(body, 0))),
      request(1, 900, 1010, 200, unframed(atStop, form)),
      [stops(1000, { responding: [1] }), exits(1011, 0), ends(1100)],
    ],
    { worker: { command: ['x'] } },
  );
}

t.test('a response is called cut only on the evidence of whole ones', async (t) => {
  const judgedAs = (...run) => {
    const { metrics, verdict } = afterWhole(...run);
    return metrics.dropped === 1 ? 'cut' : verdict;
  };
  t.equal(judgedAs([1000, 1000, 1000], 500), 'cut');
  t.equal(judgedAs([6, 6, 6], { bytes: 4, lastByte: 102 }), 'cut');
  t.equal(
    judgedAs(
      Array.from({ length: 20 }, (_, index) => 1000 + (index % 3)),
      900,
    ),
    'cut',
  );
  t.equal(judgedAs([1000, 1000, 1000], 1000), 'pass');
  t.equal(judgedAs([1000, 1000, 1000], 999), 'pass', 'a number in it is a digit shorter');
  t.equal(judgedAs([1000, 3000, 2000], 500), 'pass');
  t.equal(judgedAs([1000, 3000, 2000], { bytes: 500, lastByte: 44 }), 'inconclusive');
  t.equal(judgedAs([1000, 1003, 1001], 400), 'inconclusive');
  t.equal(judgedAs([1000], 500), 'inconclusive');
  t.equal(judgedAs([], 500), 'inconclusive');
  t.equal(judgedAs([1000, 1000, 1000], 500, 1), 'inconclusive', 'those were responses to another request');
});

t.test('responses whose sizes vary are never called cut', async (t) => {
  const sizes = fc.noBias(fc.array(fc.integer({ min: 1, max: 50_000 }), { minLength: 2, maxLength: 12 }));
  const property = fc.property(sizes, ([atStop, ...whole]) => afterWhole(whole, atStop).metrics.dropped === 0);
  t.doesNotThrow(() => fc.assert(property, { seed: 27, numRuns: 200 }));
});
