/** Which responses count as complete. Each is sent whole, in small packets, and twice on one connection. */
import { once } from 'node:events';
import { createServer } from 'node:net';
import t from 'tap';
import { HEAD_LIMIT_BYTES } from '#harness/worlds/protocols/http1/response-parser';
import { HttpTransport } from '#harness/worlds/protocols/http1/transport';

const OK = 'HTTP/1.1 200 OK\r\n';
const BODY = 'Content-Length: 2\r\n\r\nok';
const CHUNKED = 'Transfer-Encoding: chunked\r\n\r\n';
const CONTINUE = 'HTTP/1.1 100 Continue\r\n\r\n';
const header = (bytes) => `X-Long: ${'x'.repeat(bytes)}\r\n`;
const headOf = (bytes) => OK + header(bytes - (OK + header(0) + BODY).length + 'ok'.length) + BODY;

/** The server leaves the connection open after these. */
const KEPT_ALIVE = {
  'a 304 with a length': ['HTTP/1.1 304 Not Modified\r\nContent-Length: 50\r\n\r\n', 304],
  'a chunked 304': [`HTTP/1.1 304 Not Modified\r\n${CHUNKED}`, 304],
  'a 204 with a length': ['HTTP/1.1 204 No Content\r\nContent-Length: 50\r\n\r\n', 204],
  'a length for HEAD': [`${OK}Content-Length: 50\r\n\r\n`, 200, 'HEAD'],
  'a 20 KB header': [OK + header(20_000) + BODY],
  'a head at the limit': [headOf(HEAD_LIMIT_BYTES)],
  '5,000 headers': [OK + 'Set-Cookie: a=b\r\n'.repeat(5000) + BODY],
  'an unasked 100': [CONTINUE + OK + BODY],
  'several 1xx': [
    `${CONTINUE}HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103\r\nLink: </a>\r\n\r\n${CONTINUE}${OK}${BODY}`,
  ],
  'no reason phrase': [`HTTP/1.1 200\r\n${BODY}`],
  'HTTP/1.0 with keep-alive': [`HTTP/1.0 200 OK\r\nConnection: keep-alive\r\n${BODY}`],
  'bare line feeds': ['HTTP/1.1 200 OK\nContent-Length: 2\n\nok'],
  'a line break before the status': [`\r\n${OK}${BODY}`],
  'a folded header': [`${OK}X-A: b\r\n c\r\nContent-Length:\r\n 2\r\n\r\nok`],
  'odd names and values': [`${OK}X A : \x01\xff\r\nX-Empty:\r\n${BODY}`],
  'a repeated length': [`${OK}Content-Length: 2, 2\r\n${BODY}`],
  'a length beside chunks': [`${OK}Content-Length: 9\r\n${CHUNKED}2\r\nok\r\n0\r\n\r\n`],
  'the identity coding': [`${OK}Transfer-Encoding: identity\r\n${BODY}`],
  'trailers and extensions': [`${OK}${CHUNKED}2;a=b\r\nok\r\n0\r\n${header(20_000)}\r\n`],
  'spaces after a chunk size': [`${OK}${CHUNKED}2  \r\nok\r\n0 \r\n\r\n`],
  'chunks with bare line feeds': [`${OK}${CHUNKED}2\nok\n0\nX-Sum: 1\n\n`],
  'a length among the trailers': [`${OK}${CHUNKED}2\r\nok\r\n0\r\nContent-Length: 7\r\n\r\n`],
  'an offer to upgrade': [`${OK}Connection: Upgrade\r\nUpgrade: h2\r\n${BODY}`],
  'a body that looks like a 100': [`${OK}Content-Length: ${CONTINUE.length}\r\n\r\n${CONTINUE}`],
};

/** The server closes the connection after these. */
const CLOSED = {
  'HTTP/1.0 with no length': ['HTTP/1.0 200 OK\r\n\r\nall of it', 200],
  'bytes after the body': [`${OK}${BODY}more`, 200],
  'a head over the limit': [headOf(HEAD_LIMIT_BYTES + 1), 'malformed'],
  'trailers over the limit': [`${OK}${CHUNKED}0\r\n${header(1000).repeat(400)}\r\n`, 'malformed'],
  '1xx without end': [CONTINUE.repeat(20_000), 'malformed'],
  'another protocol': ['SSH-2.0-OpenSSH\r\n', 'malformed'],
  'no status': [`HTTP/1.1 OK\r\n${BODY}`, 'malformed'],
  'a status of four digits': [`HTTP/1.1 2000 OK\r\n${BODY}`, 'malformed'],
  'a line with no colon': [`${OK}nonsense\r\n${BODY}`, 'malformed'],
  'a NUL': [`${OK}X-A: \0\r\n${BODY}`, 'malformed'],
  'two lengths': [`${OK}Content-Length: 22\r\n${BODY}`, 'malformed'],
  'a negative length': [`${OK}Content-Length: -2\r\n\r\nok`, 'malformed'],
  'a bad chunk size': [`${OK}${CHUNKED}zz\r\nok\r\n0\r\n\r\n`, 'malformed'],
  'a chunk longer than its size': [`${OK}${CHUNKED}1\r\nok\r\n0\r\n\r\n`, 'malformed'],
  'an unasked upgrade': ['HTTP/1.1 101 OK\r\nConnection: upgrade\r\nUpgrade: h2c\r\n\r\n', 'malformed'],
  'only a 100': [CONTINUE, 'truncated'],
  'half a head': [`${CONTINUE}${OK}Content-`, 'truncated'],
  'half a body': [`${CONTINUE}${OK}Content-Length: 9\r\n\r\nok`, 'truncated'],
  'no last chunk': [`${OK}${CHUNKED}2\r\nok\r\n`, 'truncated'],
  'no end to the trailers': [`${OK}${CHUNKED}2\r\nok\r\n0\r\n`, 'truncated'],
};

/** A transport to a server that calls `respond` for each request. */
async function serve(t, respond) {
  const sockets = [];
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.push(socket.on('error', () => {}).on('data', () => respond(socket)));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const transport = new HttpTransport(server.address().port);
  t.teardown(() => {
    transport.close();
    server.close();
  });
  const send = (request) =>
    new Promise((ended) =>
      transport.send(
        { method: 'GET', path: '/', headers: {}, connections: 'keep-alive', ...request },
        { written() {}, responding() {}, ended },
      ),
    ).then(({ status, cause }) => cause ?? status);
  return { send, sockets };
}

/** The client shares this event loop, so it has read one packet after two turns. */
async function writeInPackets(socket, text, packetBytes) {
  for (let from = 0; from < text.length; from += packetBytes) {
    socket.write(text.slice(from, from + packetBytes), 'latin1');
    for (const _ of [1, 2]) await new Promise(setImmediate);
  }
}

const packetSizesFor = ({ length }) => [length, length < 1000 ? 1 : 4093];

for (const [name, [response, status = 200, method = 'GET']] of Object.entries(KEPT_ALIVE)) {
  t.test(name, async (t) => {
    for (const packetBytes of packetSizesFor(response)) {
      const { send, sockets } = await serve(t, (socket) => writeInPackets(socket, response, packetBytes));
      t.same([await send({ method }), await send({ method })], [status, status], `in packets of ${packetBytes}`);
      if (method === 'GET') t.equal(sockets.length, 1, 'on one connection');
      t.equal(await send({ method, connections: 'fresh', readAfterMs: 1 }), status, 'to a slow reader');
    }
  });
}

for (const [name, [response, outcome]] of Object.entries(CLOSED)) {
  t.test(name, async (t) => {
    for (const packetBytes of packetSizesFor(response)) {
      const { send } = await serve(t, (socket) =>
        writeInPackets(socket, response, packetBytes).then(() => socket.end()),
      );
      t.equal(await send(), outcome, `in packets of ${packetBytes}`);
    }
  });
}
