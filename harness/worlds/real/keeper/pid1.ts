/** A generation whose main process is PID 1 of a namespace. What the keeper spawns only starts that process. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Signal } from '../../../core/primitives/signals.js';
import type { ProcessTree } from '../../os/process-tree.js';
import type { Launch } from './messages.js';
import type { Launched, Spawner } from './spawner.js';

const FIND_POLL_MS = 2;

export interface LaunchedPid1 extends Launched {
  /** The id that PID 1 has on this machine. Nothing if the launch ended first, or the process cannot be seen. */
  readonly found: Promise<number | undefined>;
  /** Signals a PID 1 that the keeper may not, or cannot see. Resolves to whether that worked. */
  readonly relay?: (signal: Signal) => Promise<boolean>;
}

/** Tries `find` until it gives a value, or the launch has ended. */
export async function pollWhileRunning<Value>(
  { ended }: Launched,
  gapMs: number,
  find: () => Value | undefined | Promise<Value | undefined>,
): Promise<Value | undefined> {
  let running = true;
  void ended.then(() => {
    running = false;
  });
  while (running) {
    const value = await find();
    if (value !== undefined) return value;
    await sleep(gapMs);
  }
  return undefined;
}

export function launchAsPid1(spawn: Spawner, tree: ProcessTree, launch: Launch, generation: number): LaunchedPid1 {
  const launched = spawn(launch, generation);
  const { pid: wrapperPid } = launched;
  if (wrapperPid !== undefined) tree.markAsWrapper(wrapperPid);
  const childOfWrapper = (): number | undefined =>
    tree.members(generation).find(({ parentPid }) => parentPid === wrapperPid)?.pid;
  return { ...launched, found: pollWhileRunning(launched, FIND_POLL_MS, childOfWrapper) };
}
