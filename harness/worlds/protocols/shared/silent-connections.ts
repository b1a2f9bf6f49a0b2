import { connect, type Socket } from 'node:net';
import type { Endpoint } from './link.js';

/** Connections that never send a byte, not even of a TLS handshake. */
export class SilentConnections {
  readonly #sockets = new Set<Socket>();

  get size(): number {
    return this.#sockets.size;
  }

  open({ host, port }: Endpoint, done: (opened: boolean) => void): void {
    const socket = connect({ host, port });
    const refused = (): void => done(false);
    this.#sockets.add(socket);
    socket
      .on('error', () => {})
      .on('close', () => this.#sockets.delete(socket))
      .once('close', refused)
      .resume();
    socket.once('connect', () => {
      socket.off('close', refused);
      done(true);
    });
  }

  close(): void {
    for (const socket of this.#sockets) socket.destroy();
  }
}
