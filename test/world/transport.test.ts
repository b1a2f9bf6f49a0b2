import { once } from 'node:events';
import { createServer } from 'node:net';
import t from 'tap';
import { HttpTransport } from '#harness/worlds/protocols/http1/transport';

/** The client gives up on a server that reads nothing until then. How much of the request can still be read? */
async function bytesAfterGivingUp(t, bodyBytes) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const transport = new HttpTransport(server.address().port);
  t.teardown(() => server.close());
  const sent = transport.send(
    { method: 'POST', path: '/', headers: {}, body: 'x'.repeat(bodyBytes), connections: 'fresh' },
    { written() {}, responding() {}, ended() {} },
  );
  const [socket] = await once(server, 'connection');
  await once(socket, 'readable');
  sent.cancel();
  await new Promise((closed) =>
    socket
      .on('error', () => {})
      .on('close', closed)
      .resume(),
  );
  return { bytes: socket.bytesRead, error: socket.errored?.code };
}

t.test('giving up on a long request leaves none of it in the kernel', async (t) => {
  const { bytes } = await bytesAfterGivingUp(t, 900_000);
  t.ok(bytes < 900_000, `${bytes} bytes arrived`);
});

t.test('giving up on a short one is an ordinary close', async (t) => {
  const { bytes, error } = await bytesAfterGivingUp(t, 60_000);
  t.ok(bytes > 60_000);
  t.equal(error, undefined);
});

/** A transport to a server that notes each request, and answers it with `response`. */
async function serving(t, response = 'HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n') {
  const [sockets, requests] = [[], []];
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    socket.on('data', (bytes) => requests.push(`${bytes}`) && socket.write(response));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const transport = new HttpTransport(server.address().port);
  t.teardown(() => {
    transport.close();
    server.close();
  });
  const send = (request = {}, reader = undefined) =>
    new Promise((ended) =>
      transport.send(
        { method: 'GET', path: '/', headers: {}, connections: 'keep-alive', ...request },
        { written() {}, responding() {}, ended, readerFor: () => reader },
      ),
    );
  return { send, sockets, requests };
}

t.test('a request states its host, its connection and the bytes of its body', async (t) => {
  const { send, requests } = await serving(t);
  await send({ method: 'POST', headers: { Host: 'a', 'X-B': 'c' }, body: 'é€' });
  await send({ method: 'PUT', headers: { host: 'a' }, connections: 'fresh' });
  t.same(requests, [
    'POST / HTTP/1.1\r\nhost: a\r\nconnection: keep-alive\r\nX-B: c\r\ncontent-length: 5\r\n\r\né€',
    'PUT / HTTP/1.1\r\nhost: a\r\nconnection: close\r\ncontent-length: 0\r\n\r\n',
  ]);
});

t.test('a value that would end its line is not sent', async (t) => {
  const { send, sockets } = await serving(t);
  for (const request of [{ headers: { a: 'b\r\nc: d' } }, { path: '/a b' }])
    t.same(await send(request), { unsendable: 'INVALID_MESSAGE' });
  t.same(sockets, []);
});

t.test('a request is not written to a kept-alive connection whose close has arrived', async (t) => {
  const { send, sockets } = await serving(t);
  await send();
  await new Promise(setImmediate);
  sockets[0].destroy();
  t.same([await send(), sockets.length], [{ status: 200, keptAlive: true }, 2]);
});

t.test('a connection is kept only if the response allows that, and ends where it says', async (t) => {
  for (const [response, keptAlive] of [
    ['HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok\r\n', true],
    ['HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nokay', undefined],
    ['HTTP/1.1 200 OK\r\nConnection: a, Close\r\nContent-Length: 0\r\n\r\n', undefined],
    ['HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n', undefined],
  ])
    t.equal((await (await serving(t, response)).send()).keptAlive, keptAlive, response);
});

t.test('a body loses its byte order mark, and keeps a character that two chunks share', async (t) => {
  const chunks = ['\xef', '\xbb\xbfa\xc3', '\xa9', ''].map((chunk) => `${chunk.length}\r\n${chunk}\r\n`);
  const response = Buffer.from(`HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n${chunks.join('')}`, 'latin1');
  const pieces = [];
  await (await serving(t, response)).send({}, { text: (piece) => pieces.push(piece) });
  t.equal(pieces.join(''), 'aé');
});

t.test('a held-back request that was answered early is completed before its connection carries another', async (t) => {
  const { send, requests } = await serving(t);
  await send({ method: 'POST', body: 'abc', holdBackMs: 60_000 });
  await send({ path: '/next' });
  t.match(requests.join(''), /\r\n\r\nabc($|GET \/next .*\r\n\r\n$)/s);
});
