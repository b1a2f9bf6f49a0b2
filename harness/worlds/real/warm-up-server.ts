import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { Clock } from '../../core/world/clock.js';
import type { Transport } from '../../core/world/protocol.js';
import { PROTOCOLS } from '../protocols/index.js';
import { SystemClock } from './clock.js';

const SERVERS = {
  http: () => import('../protocols/http1/answer-at-once.js'),
  h2c: () => import('../protocols/http2/answer-at-once.js'),
};

/** Runs `work` with a clock, and a transport to an in-process server that answers at once. */
export async function withWarmUpServer(
  name: keyof typeof SERVERS,
  work: (clock: Clock, transport: Transport) => Promise<void>,
): Promise<void> {
  const protocol = await PROTOCOLS[name]({ name, cwd: '.', requests: [], placeOf: () => ({ source: 'warm-up' }) });
  const { answerAtOnce } = await SERVERS[name]();
  const server = createServer({ noDelay: true }, (socket) => answerAtOnce(socket.on('error', () => {})));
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
