import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import type { Clock } from '../../core/world/clock.js';
import type { Transport } from '../../core/world/protocol.js';
import { PROTOCOLS } from '../protocols/index.js';
import { SystemClock } from './clock.js';

const RESPONSE = 'HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 2\r\nConnection: keep-alive\r\n\r\nok';

const SERVERS = {
  http: async (): Promise<Server> =>
    createServer((socket) => socket.on('data', () => socket.write(RESPONSE)).on('error', () => {})),
  h2c: async (): Promise<Server> =>
    (await import('node:http2')).createServer().on('stream', (stream) => {
      stream.on('error', () => {}).respond();
      stream.end('ok');
    }),
};

/** Runs `work` with a clock, and a transport to an in-process server that answers at once. */
export async function withWarmUpServer(
  name: keyof typeof SERVERS,
  work: (clock: Clock, transport: Transport) => Promise<void>,
): Promise<void> {
  const protocol = await PROTOCOLS[name]({ name, cwd: '.', requests: [], placeOf: () => ({ source: 'warm-up' }) });
  const server = await SERVERS[name]();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const clock = new SystemClock();
  const transport = protocol.open((server.address() as AddressInfo).port);
  try {
    await work(clock, transport);
  } finally {
    clock.close();
    transport.close();
    await new Promise((closed) => server.close(closed));
  }
}
