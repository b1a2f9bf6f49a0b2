import { readdirSync, readlinkSync } from 'node:fs';
import type { Stage } from '../../core/history/events.js';
import { readProc } from './proc.js';

const ESTABLISHED = '01';
const TIME_WAIT = '06';
const LISTENING = '0A';

export interface SocketTable {
  readonly listeners: readonly { readonly port: number; readonly inode: number }[];
  /** The stage of each connection to the server's ports, keyed by `SERVER_PORT:CLIENT_PORT`. */
  readonly stages: Readonly<Record<string, Stage>>;
  readonly timeWait: number;
}

/** One read takes about 10 ms, so it is done at triggers only, and never in the process that paces the load. */
export function readSockets(serverPorts: readonly number[]): SocketTable {
  const listeners: { port: number; inode: number }[] = [];
  const stages: Record<string, Stage> = {};
  let timeWait = 0;
  for (const [, local = '', remote = '', state, queues = '', , , , , inode] of tcpRows()) {
    if (state === LISTENING) listeners.push({ port: hexAfterColon(local), inode: Number(inode) });
    if (state === TIME_WAIT && hexAfterColon(local) === serverPorts[0]) timeWait++;
    if (state === ESTABLISHED && serverPorts.includes(hexAfterColon(local))) {
      // No inode: not accepted yet. Bytes in the receive queue: accepted, but not read.
      stages[`${hexAfterColon(local)}:${hexAfterColon(remote)}`] =
        inode === '0' || hexAfterColon(queues) > 0 ? 'queued' : 'read';
    }
  }
  return { listeners, stages, timeWait };
}

/** The ports to which these processes have connected, other than their own. */
export function peerPortsOf(pids: readonly number[]): number[] {
  const inodes = new Set(pids.flatMap((pid) => [...(socketsOf(pid) ?? [])]));
  const own = tcpRows().flatMap(([, local = '', remote = '', state, , , , , , inode]) =>
    inodes.has(Number(inode)) ? { state, port: hexAfterColon(local), peer: hexAfterColon(remote) } : [],
  );
  const listened = own.flatMap(({ state, port }) => (state === LISTENING ? port : []));
  const outgoing = own.filter(
    ({ state, port, peer }) => state === ESTABLISHED && !listened.includes(port) && !listened.includes(peer),
  );
  return [...new Set(outgoing.map(({ peer }) => peer))];
}

/** IPv4 clients of an IPv6 listener appear in tcp6. */
const tcpRows = (): string[][] =>
  (readProc('net/tcp') + readProc('net/tcp6')).split('\n').map((line) => line.trim().split(/\s+/));

/** The inodes of the sockets that a process has open. Undefined if access is denied. */
export function socketsOf(pid: number): Set<number> | undefined {
  const inodes = new Set<number>();
  const forbidden = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'EACCES';
  try {
    for (const fd of readdirSync(`/proc/${pid}/fd`)) {
      try {
        const [, inode] = /^socket:\[(\d+)\]$/.exec(readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? [];
        if (inode !== undefined) inodes.add(Number(inode));
      } catch (error) {
        if (forbidden(error)) return undefined;
      }
    }
  } catch (error) {
    if (forbidden(error)) return undefined;
  }
  return inodes;
}

function hexAfterColon(field: string): number {
  return Number.parseInt(field.slice(field.indexOf(':') + 1), 16);
}
