import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessInfo } from '../../../core/history/events.js';
import type { LoopbackHost } from '../../../core/world/protocol.js';
import { hostAccepting } from '../../os/ports.js';
import { HAS_PROC } from '../../os/proc.js';
import { HELPER_GENERATION, type ProcessTree, type TrackedProcess } from '../../os/process-tree.js';
import { readSockets, socketsOf } from '../../os/sockets.js';
import { monotonicMs } from '../clock.js';
import type { PortState } from './messages.js';

const FIRST_POLL_MS = 5;
const SLOWEST_POLL_MS = 50;
const NEVER_LISTENS = /^((ba|da|a)?sh|tini|dumb-init|docker-init|podman-init|catatonit)$/;

/** Reports which processes listen on the workers' ports, and which other ports they listen on. */
export function inspectPorts(members: readonly TrackedProcess[], ports: readonly number[]): PortState {
  const { listeners, stages, timeWait } = readSockets(ports);
  const portIsOpen = listeners.some(({ port }) => ports.includes(port));
  // The sockets of another user's process cannot be read, but a closed port or a lone server leaves no doubt.
  const servers = members.filter(({ name }) => !NEVER_LISTENS.test(name));
  const canInfer = HAS_PROC && (!portIsOpen || servers.length === 1);
  const otherPorts = new Set<number>();
  const processes = members.map(({ pid, name, generation }): ProcessInfo => {
    const inodes = HAS_PROC ? socketsOf(pid) : undefined;
    const held = listeners.filter(({ inode }) => inodes?.has(inode)).map((listener) => listener.port);
    for (const other of held) if (!ports.includes(other)) otherPorts.add(other);
    const inferred = canInfer ? portIsOpen && pid === servers[0]?.pid : undefined;
    return { pid, name, generation, listening: inodes ? held.some((port) => ports.includes(port)) : inferred };
  });
  return { processes, otherPorts: [...otherPorts], stages, timeWait, portIsOpen };
}

type Listener = { readonly host: LoopbackHost; readonly atMs: number; readonly pids: readonly number[] } | 'foreign';

/**
 * Polls until the generation's own socket, or a foreign one, accepts connections on the port. `isUnseen`: a container
 * whose processes cannot be seen, for which it is enough that the port was free.
 */
export async function awaitListener(
  tree: ProcessTree,
  port: number,
  generation: number,
  isRunning: () => boolean,
  isUnseen: boolean,
): Promise<Listener | undefined> {
  const beganMs = monotonicMs();
  let foreignInARow = 0;
  while (isRunning()) {
    const host = await hostAccepting(port);
    const atMs = monotonicMs();
    const owner = host && (isUnseen ? [] : ownerOf(tree, port, generation));
    if (host && Array.isArray(owner)) return { host, atMs, pids: owner };
    // One foreign result proves nothing: the run's own process may have died between two reads.
    foreignInARow = owner === 'foreign' ? foreignInARow + 1 : 0;
    if (foreignInARow === 3) return 'foreign';
    await sleep(host ? SLOWEST_POLL_MS : Math.min(FIRST_POLL_MS + (atMs - beganMs) / 100, SLOWEST_POLL_MS));
  }
  return undefined;
}

/** The generation's own processes that hold the port, or else who does. */
function ownerOf(tree: ProcessTree, port: number, generation: number): number[] | 'orphan' | 'foreign' | 'nobody' {
  const { processes, portIsOpen } = inspectPorts(tree.members(), [port]);
  const holders = processes.filter(({ listening }) => listening);
  const own = holders.filter((holder) => holder.generation === generation || holder.generation === HELPER_GENERATION);
  if (holders.length > 0) return own.length > 0 ? own.map(({ pid }) => pid) : 'orphan';
  // Where sockets cannot be seen, it is enough that the port was free before the launch.
  if (processes.some((each) => each.generation === generation && each.listening === undefined)) return [];
  return portIsOpen ? 'foreign' : 'nobody';
}
