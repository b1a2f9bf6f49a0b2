/** The other programs that a worker has talked to, any of which may keep state. */

import { connectionIn, pathIn, type Sighting } from './calls.js';
import { asText } from './listing.js';
import { destinationOf } from './outputs.js';

const DNS_PORT = 53;
/** Most local sockets are the system's, for names, logs and the like. */
const SOCKET_OF_DATABASE = /\.s\.PGSQL|mysql|maria|redis|valkey|mongo/i;

export class Peers {
  /** The worker's processes may talk to each other. */
  readonly #ownPorts = new Set<number>();
  readonly #ports = new Set<number>();
  readonly #sockets = new Set<string>();

  take(call: Sighting): void {
    if (call.phase !== 'succeeded') return;
    const socket = call.name === 'connect' && call.args[1]?.includes('AF_UNIX') ? asText(pathIn(call.args[1])) : '';
    if (SOCKET_OF_DATABASE.test(socket)) this.#sockets.add(socket);
    const connection = connectionIn(destinationOf(call));
    if (typeof connection !== 'object') return;
    this.#ownPorts.add(connection.local);
    this.#ports.add(connection.remote);
  }

  /** Each as `:PORT`, or as the path of its socket. */
  besides(servicePorts: readonly number[]): string[] {
    const known = new Set([DNS_PORT, ...servicePorts, ...this.#ownPorts]);
    return [...[...this.#ports].flatMap((port) => (known.has(port) ? [] : `:${port}`)), ...this.#sockets];
  }
}
