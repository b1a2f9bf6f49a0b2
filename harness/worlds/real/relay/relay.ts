import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import type { LoopbackHost } from '../../../core/world/protocol.js';
import type { Hold } from '../../../core/world/steps.js';
import { type Inspector, RelayedConnection } from './connection.js';

/** Stands between the worker and one service, on a port of its own. */
export class Relay {
  readonly service: string;
  readonly servicePort: number;
  /** Where the service listens. */
  host: LoopbackHost = '127.0.0.1';
  inspect: ((connection: RelayedConnection) => Inspector) | undefined;
  /** How many bytes in all may pass from one port of the worker. The rest came past a held change to a file. */
  bytesAllowedFrom: ((port: number) => number) | undefined;
  readonly #server: Server;
  readonly #connections = new Set<RelayedConnection>();
  /** For each stall that is under way, the connections that it holds. */
  readonly #stalls = new Set<Hold[]>();
  /** For each cut that lasts, how many connections it has reset. */
  readonly #refusals = new Set<{ count: number }>();

  constructor(service: string, servicePort: number) {
    [this.service, this.servicePort] = [service, servicePort];
    this.#server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
      if (this.#refusals.size > 0) {
        for (const refusal of this.#refusals) refusal.count++;
        socket.on('error', () => {}).resetAndDestroy();
        return;
      }
      const to = { host: this.host, port: servicePort };
      const connection: RelayedConnection = new RelayedConnection(socket, to, () =>
        this.#connections.delete(connection),
      );
      connection.inspector = this.inspect?.(connection);
      const { remotePort = 0 } = socket;
      connection.bytesAllowed = () => this.bytesAllowedFrom?.(remotePort) ?? Infinity;
      this.#connections.add(connection);
      for (const held of this.#stalls) held.push(connection.hold());
    });
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  async listen(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    // A failed accept costs the worker one connection, as it would at the service.
    this.#server.on('error', () => {});
  }

  cut(): number {
    const open = [...this.#connections];
    for (const connection of open) connection.cut();
    return open.length;
  }

  refuse(): () => number {
    const refusal = { count: 0 };
    this.#refusals.add(refusal);
    return () => {
      this.#refusals.delete(refusal);
      return refusal.count;
    };
  }

  stall(): () => void {
    const held = [...this.#connections].map((connection) => connection.hold());
    this.#stalls.add(held);
    return () => {
      this.#stalls.delete(held);
      for (const { release } of held) release();
    };
  }

  close(): void {
    this.#server.close();
    this.cut();
  }
}
