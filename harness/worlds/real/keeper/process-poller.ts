import { CpuContentionSampler } from '../../os/cpu-contention.js';
import { HAS_PROC } from '../../os/proc.js';
import type { Owner, ProcessTree, TrackedProcess } from '../../os/process-tree.js';
import { monotonicMs } from '../clock.js';
import type { Send } from './messages.js';

const POLL_MS = { often: 50, seldom: 250 } as const;

interface PollListener {
  changed(change: 'child-started' | 'child-ended', tracked: TrackedProcess): void;
  polled(members: readonly TrackedProcess[]): void;
}

/** Polls the process tree, so that a descendant is tracked before its parent exits and the link is lost. */
export class ProcessPoller {
  readonly #tree: ProcessTree;
  readonly #send: Send;
  readonly #pollMs: number;
  readonly #awaited = new Set<Owner>();
  #timer: NodeJS.Timeout | undefined;
  #sampler: CpuContentionSampler | undefined;
  readonly #listener: PollListener;
  #known = new Map<number, TrackedProcess>();

  constructor(tree: ProcessTree, send: Send, seldom: boolean, listener: PollListener) {
    // Without /proc, each poll starts a `ps`.
    this.#pollMs = seldom || !HAS_PROC ? POLL_MS.seldom : POLL_MS.often;
    this.#listener = listener;
    this.#tree = tree;
    this.#send = send;
  }

  /** Called at each spawn, so that CPU contention while the harness was loading is not sampled. */
  begin(): void {
    this.#timer ??= setInterval(() => this.poll(), this.#pollMs);
    if (HAS_PROC) this.#sampler ??= new CpuContentionSampler(process.ppid);
  }

  /** Records `gone` or `helper-gone` once the owner has no process left. */
  awaitGone(owner: Owner): void {
    this.#awaited.add(owner);
  }

  close(): void {
    clearInterval(this.#timer);
  }

  poll(): TrackedProcess[] {
    const members = this.#tree.members();
    const now = new Map(members.map((tracked) => [tracked.pid, tracked]));
    const ended = [...this.#known.values()].filter(({ pid }) => !now.has(pid));
    const started = members.filter(({ pid }) => !this.#known.has(pid));
    this.#known = now;
    if (ended.length + started.length > 0) this.#send({ kind: 'tree', members });
    for (const tracked of ended) this.#listener.changed('child-ended', tracked);
    for (const tracked of started) this.#listener.changed('child-started', tracked);
    this.#listener.polled(members);

    const contention = this.#sampler?.read(members.map(({ pid }) => pid));
    if (contention) this.#send({ kind: 'events', events: [{ type: 'sampled', atMs: monotonicMs(), ...contention }] });

    for (const owner of this.#awaited) {
      if (members.some((tracked) => tracked.owner === owner)) continue;
      this.#awaited.delete(owner);
      const atMs = monotonicMs();
      this.#send({
        kind: 'events',
        events: [owner > 0 ? { type: 'gone', atMs, generation: owner } : { type: 'helper-gone', atMs, helper: -owner }],
      });
    }
    return members;
  }
}
