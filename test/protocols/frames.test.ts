/** How an HTTP/2 request ends, for each thing that a server may send. */
import { once } from 'node:events';
import { createServer as createHttp2Server } from 'node:http2';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import t from 'tap';
import { FLAG, FRAME, frameText, uint32 } from '#harness/worlds/protocols/http2/frames';
import { fieldText } from '#harness/worlds/protocols/http2/header-blocks';
import { loadHttp2 } from '#harness/worlds/protocols/http2/transport';

const END = FLAG.endStream;
const SETTINGS = frameText(FRAME.settings, 0, 0);
const block = (fields) => Object.entries(fields).reduce((all, [name, value]) => all + fieldText(name, `${value}`), '');
const headers = (fields, flags = 0) => frameText(FRAME.headers, FLAG.endHeaders | flags, 1, block(fields));
const ok = (fields = {}, flags = 0) => headers({ ':status': 200, ...fields }, flags);
const data = (payload, flags = 0) => frameText(FRAME.data, flags, 1, payload);
const reset = (code) => frameText(FRAME.reset, 0, 1, uint32(code));
const goAway = (last, code = 0) => frameText(FRAME.goAway, 0, 0, uint32(last) + uint32(code));

/** After its SETTINGS, the server sends this and closes the connection. */
const ENDS = {
  'a body': [ok({ 'content-length': 2 }) + data('o') + data('k', END), 200],
  'no body': [ok({}, END), 200],
  'a length for HEAD': [ok({ 'content-length': 9 }, END), 200, { method: 'HEAD' }],
  'a 304 with a length': [headers({ ':status': 304, 'content-length': 9 }, END), 304],
  'early hints': [headers({ ':status': 103 }) + ok({}, END), 200],
  trailers: [ok() + data('ok') + headers({ sum: 1 }, END), 200],
  padding: [ok({ 'content-length': 2 }) + data('\x03ok\0\0\0', END | FLAG.padded), 200],
  'a priority': [frameText(FRAME.headers, FLAG.endHeaders | FLAG.priority | END, 1, '\0\0\0\0\x01\x88'), 200],
  'a continued block': [
    frameText(FRAME.headers, END, 1, '\x88') + frameText(FRAME.continuation, FLAG.endHeaders, 1, block({ a: 'b' })),
    200,
  ],
  'an unknown frame': [frameText(99, 0, 0, 'x') + ok({}, END), 200],
  'a reset after the end': [ok() + data('ok', END) + reset(0), 200],
  'an answer after GOAWAY': [goAway(1) + ok({}, END), 200],
  'an answer after a GOAWAY with an error': [goAway(1, 2) + ok({}, END), 200],
  'a whole response that a slow client has not read': [ok() + data('ok', END), 200, { readAfterMs: 20 }],
  nothing: ['', 'closed'],
  'a GOAWAY that takes the stream': [goAway(1), 'closed'],
  'a GOAWAY with an error': [goAway(1, 2), 'closed'],
  'a GOAWAY that leaves the stream out': [goAway(0), 'refused-stream'],
  'a refusal': [reset(7), 'refused-stream'],
  'a reset': [reset(2), 'reset'],
  'a reset with no error': [reset(0), 'reset'],
  'half a body': [ok() + data('o'), 'truncated'],
  'a reset in the body': [ok() + data('o') + reset(0), 'truncated'],
  'less than the length': [ok({ 'content-length': 3 }) + data('ok', END), 'truncated'],
  'more than the length': [ok({ 'content-length': 1 }) + data('ok', END), 'truncated'],
  'trailers that do not end the stream': [ok() + headers({ sum: 1 }) + data('', END), 'truncated'],
  'a length and no body': [ok({ 'content-length': 2 }, END), 'malformed'],
  'no status': [headers({ a: 'b' }, END), 'malformed'],
  'only early hints': [headers({ ':status': 103 }, END), 'malformed'],
  'a name in upper case': [ok({ Server: 'a' }, END), 'malformed'],
  'a header of HTTP/1.1': [ok({ connection: 'close' }, END), 'malformed'],
  'a negative length': [ok({ 'content-length': -1 }, END), 'malformed'],
  'data before the head': [data('ok', END), 'malformed'],
  'an index beyond the table': [frameText(FRAME.headers, FLAG.endHeaders | END, 1, '\xfe'), 'malformed'],
  'a frame inside a block': [frameText(FRAME.headers, 0, 1, '\x88') + data('ok', END), 'malformed'],
  'a frame over the limit': [ok() + data('x'.repeat(20_000), END), 'malformed'],
};

async function clientOf(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const transport = (await loadHttp2({ name: 'h2c' })).open(server.address().port);
  t.teardown(() => {
    transport.close();
    server.close();
  });
  return (request, reader = undefined) =>
    new Promise((ended) =>
      transport.send(
        { method: 'GET', path: '/', headers: {}, connections: 'keep-alive', ...request },
        { written() {}, responding() {}, ended, readerFor: () => reader },
      ),
    ).then(({ status, cause, unsendable }) => cause ?? unsendable ?? status);
}

const sending = (bytes, packetBytes = bytes.length) =>
  createServer({ noDelay: true }, (socket) =>
    socket
      .on('error', () => {})
      .once('data', async () => {
        for (let from = 0; from < bytes.length; from += packetBytes) {
          socket.write(bytes.slice(from, from + packetBytes), 'latin1');
          for (const _ of [1, 2]) await new Promise(setImmediate);
        }
        socket.end();
      }),
  );

for (const [name, [frames, outcome, request]] of Object.entries(ENDS))
  t.test(name, async (t) => {
    for (const packetBytes of [undefined, frames.length < 1000 ? 1 : 4093])
      t.equal(await (await clientOf(t, sending(SETTINGS + frames, packetBytes)))(request), outcome);
  });

t.test('requests that wait for SETTINGS end with their connection', async (t) => {
  const send = await clientOf(t, sending('HTTP/1.1 400 Bad Request\r\n\r\n'));
  t.same(await Promise.all([send(), send()]), ['malformed', 'malformed']);
});

const echoing = (options) =>
  createHttp2Server({ maxSendHeaderBlockLength: 2 ** 20, ...options }, async (request, response) => {
    const own = Object.entries(request.headers).filter(([name]) => name.startsWith('x-'));
    const body = await text(request);
    response.writeHead(200, Object.fromEntries(own)).end(body);
  });

async function echoOf(send, request) {
  const echo = { headers: {}, body: '' };
  const status = await send(
    { method: 'POST', ...request },
    {
      headers: (pairs) => Object.assign(echo.headers, Object.fromEntries(pairs.filter(([name]) => name !== 'date'))),
      text: (piece) => Object.assign(echo, { body: echo.body + piece }),
    },
  );
  return status === 200 ? echo : status;
}

t.test("bodies and headers longer than a frame and a window come back from Node's server", async (t) => {
  const request = { headers: { 'x-long': 'h~'.repeat(15_000) }, body: 'é-'.repeat(100_000) };
  for (const settings of [{}, { initialWindowSize: 1000, headerTableSize: 0 }]) {
    const send = await clientOf(t, echoing({ settings }));
    const clients = [{}, {}, {}, { holdBackMs: 10 }, { readAfterMs: 10 }];
    for (const echo of await Promise.all(clients.map((client) => echoOf(send, { ...request, ...client }))))
      t.ok(echo.body === request.body && echo.headers['x-long'] === request.headers['x-long']);
  }
});

t.test("compressed headers are read rightly while the server's table turns over", async (t) => {
  const send = await clientOf(t, echoing());
  const fields = fc.dictionary(
    fc.stringMatching(/^x-[a-c]{1,2}$/),
    fc.stringMatching(/^([!-~]{1,300}|same)$/, { size: 'large' }),
    {
      noNullPrototype: true,
    },
  );
  const sent = fc.sample(fields, { seed: 34, numRuns: 200 });
  const echoes = await Promise.all(sent.map((headers) => echoOf(send, { headers })));
  t.same(
    echoes.map(({ headers }) => headers),
    sent,
  );
});

t.test('a value that would end its header is not sent', async (t) => {
  const send = await clientOf(t, echoing());
  t.same([await send({ headers: { a: 'b\r\nc: d' } }), await send()], ['INVALID_MESSAGE', 200]);
});

t.test("requests that move to another connection stay within the server's stream limit", async (t) => {
  const REQUESTS = 150;
  const held = [];
  const server = createHttp2Server({ settings: { maxConcurrentStreams: 32 } }, (_, response) => {
    if (held.push(response) === REQUESTS) for (const each of held) each.end();
  });
  const send = await clientOf(t, server);
  const outcomes = Array.from({ length: REQUESTS }, () => send());
  t.equal(await Promise.race(outcomes), 200, 'none is refused while the server holds the others');
  if (t.passing()) t.same(new Set(await Promise.all(outcomes)), new Set([200]));
});

t.test('an empty header value, which gRPC servers send, is read with no warning from Node', async (t) => {
  const warnings = t.capture(process, 'emitWarning');
  const headers = { 'x-empty': '', 'x-next': 'a' };
  t.same((await echoOf(await clientOf(t, echoing()), { headers })).headers, headers);
  t.same(warnings.args(), []);
});
