import { monotonicMs } from '../clock.js';
import type { Family, Member } from '../system/family.js';
import { PressureGauge } from '../system/pressure.js';
import { HAS_PROC } from '../system/proc.js';
import type { Tell } from './protocol.js';

/** Without /proc, each look starts a `ps`. */
const LOOK_EVERY_MS = HAS_PROC ? 50 : 250;

/** Looks at the family regularly, so that a descendant is known before the parent that links it to us has died. */
export class Watch {
  readonly #family: Family;
  readonly #tell: Tell;
  readonly #awaited = new Set<number>();
  #timer: NodeJS.Timeout | undefined;
  #gauge: PressureGauge | undefined;
  #lastPids = '';

  constructor(family: Family, tell: Tell) {
    this.#family = family;
    this.#tell = tell;
  }

  /** From the first spawn on: what the machine did while the harness was loading is no part of the run. */
  begin(): void {
    this.#timer ??= setInterval(() => this.look(), LOOK_EVERY_MS);
    if (HAS_PROC) this.#gauge ??= new PressureGauge(process.ppid);
  }

  /** Tells `gone` when the generation has no process left. */
  awaitGone(generation: number): void {
    this.#awaited.add(generation);
  }

  close(): void {
    clearInterval(this.#timer);
  }

  look(): Member[] {
    const members = this.#family.members();
    const pids = members.map(({ pid }) => pid).join();
    if (pids !== this.#lastPids) this.#tell({ kind: 'family', members });
    this.#lastPids = pids;

    const pressure = this.#gauge?.read(members.map(({ pid }) => pid));
    if (pressure) this.#tell({ kind: 'events', events: [{ type: 'sampled', atMs: monotonicMs(), ...pressure }] });

    for (const generation of this.#awaited) {
      if (members.some((member) => member.generation === generation)) continue;
      this.#awaited.delete(generation);
      this.#tell({ kind: 'events', events: [{ type: 'gone', atMs: monotonicMs(), generation }] });
    }
    return members;
  }
}
