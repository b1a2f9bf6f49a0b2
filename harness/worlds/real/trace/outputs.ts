/** What one generation sends to the outside, and which of that came past the point at which it is held. */

import { existsSync } from 'node:fs';
import type { EventOf } from '../../../core/history/events.js';
import { readEffectLine } from '../keeper/effect-line.js';
import { bytesIn, connectionIn, fileIn, numberIn, type Sighting } from './calls.js';
import { asBytes, asText } from './listing.js';
import { COPIES, SENDS, WRITES } from './strace.js';

export interface Outlets {
  /** The worker's own. */
  readonly port: number;
  readonly relayPorts: readonly number[];
  readonly effectsFile: string;
}

export type Output = 'response' | 'exchange' | 'effect';

const OUTPUT_CALLS = new Set([...WRITES, ...COPIES, ...SENDS]);
/** Nobody judges a run by these. */
const LOG_FILE = /\.log$/;

export class Outputs {
  /** Whatever the trace shows from now on lies past the point. */
  isPast = false;
  /** How many writes to the worker's port have begun. */
  responseWrites = 0;
  respondedLate = false;
  readonly #outlets: Outlets;
  /** By the port of the worker's end of a connection to a relay. */
  readonly #bytesInTime = new Map<number, number>();
  readonly #lateConnections = new Set<number>();
  readonly #threadsSendingLate = new Set<number>();
  readonly #lateEffects: string[] = [];
  /** The worker's processes may talk to each other, as a proxy and its application do. */
  readonly #ownPorts = new Set<number>();
  readonly #latePeers = new Set<number>();
  readonly #lateFiles = new Map<string, 'written' | 'removed'>();
  #unsure: string | undefined;

  constructor(outlets: Outlets) {
    this.#outlets = outlets;
  }

  kindOf(call: Sighting): Output | undefined {
    const fd = destinationOf(call);
    const connection = connectionIn(fd);
    if (connection === 'unknown' || connection?.local === this.#outlets.port) return 'response';
    if (connection) return this.#outlets.relayPorts.includes(connection.remote) ? 'exchange' : undefined;
    return fileIn(fd)?.path === this.#outlets.effectsFile ? 'effect' : undefined;
  }

  take(call: Sighting): void {
    const [kind, connection] = [this.kindOf(call), connectionIn(destinationOf(call))];
    const ports = connection === 'unknown' ? undefined : connection;
    if (call.phase === 'succeeded') {
      if (ports && kind === 'exchange' && !this.#threadsSendingLate.has(call.thread))
        this.#bytesInTime.set(ports.local, (this.#bytesInTime.get(ports.local) ?? 0) + numberIn(call.result));
      return;
    }
    if (ports) this.#ownPorts.add(ports.local);
    if (kind === 'response') this.responseWrites++;
    if (!this.isPast) return;
    this.#threadsSendingLate.add(call.thread);
    if (kind === 'response') this.respondedLate = true;
    else if (kind === 'effect') this.#takeLateEffects(bytesIn(call.args[1]).toString());
    else if (ports && kind === 'exchange') this.#lateConnections.add(ports.local);
    else if (ports) this.#latePeers.add(ports.remote);
    if (connection === 'unknown' && this.#outlets.relayPorts.length > 0)
      this.#unsure = 'wrote to a socket that strace could not name';
  }

  changedOutside(path: string, how: 'written' | 'removed'): void {
    if (this.isPast && !LOG_FILE.test(path) && !this.#lateFiles.has(path)) this.#lateFiles.set(path, how);
  }

  /** How many bytes in all may reach a service over the connection from this port. */
  bytesAllowedFrom(port: number): number {
    return this.#lateConnections.has(port) ? (this.#bytesInTime.get(port) ?? 0) : Infinity;
  }

  /** True once for each line that was written past the point. */
  takesBack({ verb, key }: EventOf<'effect'>): boolean {
    const index = this.#lateEffects.indexOf(`${verb} ${key}`);
    if (index >= 0) this.#lateEffects.splice(index, 1);
    return index >= 0;
  }

  /** What the worker did past the point that can be neither withheld nor undone. */
  get escaped(): string | undefined {
    const peer = [...this.#latePeers].find((port) => !this.#ownPorts.has(port));
    if (peer !== undefined) return `sent to port ${peer}. Make that a service, and reach it through {NAME.port}`;
    const [file] = [...this.#lateFiles].find(([path, how]) => how === 'removed' || existsSync(asBytes(path))) ?? [];
    return file === undefined ? this.#unsure : `changed ${asText(file)}. Keep that file under worker.data`;
  }

  #takeLateEffects(text: string): void {
    const events = text.split('\n').flatMap((line) => readEffectLine(line, 0, () => '') ?? []);
    for (const event of events) if (event.type === 'effect') this.#lateEffects.push(`${event.verb} ${event.key}`);
    if (!text.endsWith('\n') || events.length === 0 || events.some(({ type }) => type !== 'effect'))
      this.#unsure = 'wrote a part of an effects line. Write each line in one call';
  }
}

export const destinationOf = ({ name, args }: Sighting): string | undefined =>
  OUTPUT_CALLS.has(name) ? args[name === 'splice' || name === 'copy_file_range' ? 2 : 0] : undefined;
