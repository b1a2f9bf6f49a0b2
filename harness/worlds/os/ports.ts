import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { LOOPBACK_HOSTS, type LoopbackHost } from '../../core/world/protocol.js';

export function freePort(): Promise<number> {
  return bindBriefly(0, '127.0.0.1');
}

/** A port that stays bound until released, so that the kernel gives it to no other process. */
export interface ReservedPort {
  readonly port: number;
  /** Frees the port synchronously. Safe to call twice. */
  release(): void;
}

/** Reserves distinct ports. If any bind fails, releases them all and throws. */
export async function reservePorts(count: number): Promise<ReservedPort[]> {
  const servers = Array.from({ length: count }, () =>
    createServer((socket) => socket.destroy()).listen(0, '127.0.0.1'),
  );
  const outcomes = await Promise.allSettled(servers.map((server) => once(server, 'listening')));
  const failure = outcomes.find((outcome) => outcome.status === 'rejected');
  if (failure) {
    for (const server of servers) server.close();
    throw failure.reason;
  }
  // A failed accept does not matter to a socket that only holds its port.
  for (const server of servers) server.on('error', () => {});
  return servers.map((server) => ({
    port: (server.address() as AddressInfo).port,
    release: () => void server.close(),
  }));
}

export interface HeldPort extends ReservedPort {
  readonly released: Promise<unknown>;
}

/** Listens on each loopback address that this machine has, which keeps a server from any address that includes one. */
export async function holdPort(port: number): Promise<HeldPort> {
  // A reset leaves no TIME_WAIT, which would go on holding the port.
  const servers = LOOPBACK_HOSTS.map((host) => createServer((socket) => socket.resetAndDestroy()).listen(port, host));
  await Promise.allSettled(
    servers.map((server) =>
      once(
        server.on('error', () => {}),
        'listening',
      ),
    ),
  );
  const holding = servers.filter(({ listening }) => listening);
  return {
    port,
    release: () => {
      for (const server of holding) server.close();
    },
    released: Promise.allSettled(holding.map((server) => once(server, 'close'))),
  };
}

/** Binds rather than connects, so that whoever holds the port is left alone. */
export async function whyNotBindable(port: number): Promise<'EADDRINUSE' | 'EACCES' | undefined> {
  for (const host of LOOPBACK_HOSTS) {
    try {
      await bindBriefly(port, host);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EADDRINUSE' || code === 'EACCES') return code;
    }
  }
  return undefined;
}

export async function hostAccepting(port: number): Promise<LoopbackHost | undefined> {
  for (const host of LOOPBACK_HOSTS) {
    const socket = connect({ port, host });
    try {
      await once(socket, 'connect');
      // TCP self-connect: with no listener, a socket whose local port equals the target connects to itself.
      if (socket.localPort !== port) return host;
    } catch {
      // Refused: try the other address.
    } finally {
      socket.destroy();
    }
  }
  return undefined;
}

async function bindBriefly(port: number, host: LoopbackHost): Promise<number> {
  const server = createServer((socket) => socket.destroy()).listen(port, host);
  await once(server, 'listening');
  const bound = (server.address() as AddressInfo).port;
  await once(server.close(), 'close');
  return bound;
}
