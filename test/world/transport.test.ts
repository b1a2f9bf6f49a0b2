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
