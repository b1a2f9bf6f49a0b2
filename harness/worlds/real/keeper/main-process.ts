import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ProcessInfo, roundMs } from '../../../core/history/events.js';
import type { Signal, Target } from '../../../core/primitives/signals.js';
import type { Delivery } from '../../../core/world/world.js';
import { signalEach, type TrackedProcess } from '../../os/process-tree.js';
import { monotonicMs } from '../clock.js';
import type { LaunchedPid1 } from './pid1.js';
import type { Ended, Launched } from './spawner.js';

/** The main process of one generation: a command that the keeper has spawned, or the PID 1 that such a command starts. */
export class MainProcess {
  /** Undefined until a PID 1 has been found, and for good if it cannot be seen. */
  pid: number | undefined;
  /** Undefined for a command. Resolves when `pid` is as well known as it will be. */
  readonly found: Promise<number | undefined> | undefined;
  readonly ended: Promise<Ended | string>;
  readonly #launched: Launched & Partial<LaunchedPid1>;
  #relayed: Promise<unknown> | undefined;
  #killSent = false;

  constructor(launched: Launched | LaunchedPid1) {
    this.#launched = launched;
    if (!('found' in launched)) {
      this.pid = launched.pid;
      this.ended = launched.ended;
      return;
    }
    this.found = launched.found.then((pid) => {
      this.pid = pid;
      return pid;
    });
    this.ended = launched.ended.then((end) => this.#asExitOfPid1(end));
  }

  get isContainer(): boolean {
    return this.#launched.relay !== undefined;
  }

  /** Stands for a container whose processes cannot be seen. */
  standIn(generation: number): ProcessInfo | undefined {
    const { pid } = this.#launched;
    return this.isContainer && this.pid === undefined && pid
      ? { pid, name: 'container', generation, unseen: true }
      : undefined;
  }

  /** Signals the processes that `targets` finds. Where that reaches none, the engine is asked to signal PID 1. */
  async signalInNamespace(signal: Signal, target: Target, targets: () => TrackedProcess[]): Promise<Delivery> {
    await this.found;
    const members = targets();
    const atMs = monotonicMs();
    const pids = signalEach(members, signal);
    const { relay, pid: launchedPid = 0 } = this.#launched;
    const meansPid1 = this.pid === undefined ? target !== 'children' : members.some(({ pid }) => pid === this.pid);
    const reachedPid1 = this.pid !== undefined && pids.includes(this.pid);
    this.#killSent ||= signal === 'SIGKILL' && meansPid1;
    if (!relay || !meansPid1 || reachedPid1) return { atMs, pids };

    const relayed = relay(signal);
    // The exit that the signal causes must be reported after the signal.
    this.#relayed = relayed.then(() => nextTurn());
    if (await relayed) pids.push(this.pid ?? launchedPid);
    return { atMs, pids, withinMs: roundMs(monotonicMs() - atMs) };
  }

  /** Neither an engine nor unshare dies of the SIGKILL that ended its PID 1: each exits with a code. */
  async #asExitOfPid1(end: Ended | string): Promise<Ended | string> {
    await this.#relayed;
    return typeof end !== 'string' && this.#killSent && end.code !== 0
      ? { ...end, code: null, signal: 'SIGKILL' }
      : end;
  }
}
