import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { PROTOCOLS } from '../protocols/index.js';
import type { Clock } from '../world/clock.js';
import type { Transport } from '../world/protocol.js';
import { SystemClock } from './clock.js';

const RESPONSE = 'HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 2\r\nConnection: keep-alive\r\n\r\nok';

/** Runs `work` with a clock, and a transport to an in-process server that answers at once. */
export async function withWarmUpServer(work: (clock: Clock, transport: Transport) => Promise<void>): Promise<void> {
  const protocol = await PROTOCOLS.http1();
  const server = createServer((socket) => socket.on('data', () => socket.write(RESPONSE)).on('error', () => {}));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const clock = new SystemClock();
  const transport = protocol.open((server.address() as AddressInfo).port);
  try {
    await work(clock, transport);
  } finally {
    clock.close();
    transport.close();
    await once(server.close(), 'close');
  }
}
