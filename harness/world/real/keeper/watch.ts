import { monotonicMs } from '../clock.js';
import type { Family, Member, Owner } from '../system/family.js';
import { PressureGauge } from '../system/pressure.js';
import { HAS_PROC } from '../system/proc.js';
import type { Tell } from './protocol.js';

/** Without /proc, each look starts a `ps`. */
const LOOK_EVERY_MS = HAS_PROC ? 50 : 250;

type OnChange = (change: 'child-started' | 'child-ended', member: Member) => void;

/** Looks at the family regularly, so that a descendant is known before the parent that links it to us has died. */
export class Watch {
  readonly #family: Family;
  readonly #tell: Tell;
  readonly #awaited = new Set<Owner>();
  #timer: NodeJS.Timeout | undefined;
  #gauge: PressureGauge | undefined;
  readonly #changed: OnChange;
  #known = new Map<number, Member>();

  constructor(family: Family, tell: Tell, changed: OnChange) {
    this.#changed = changed;
    this.#family = family;
    this.#tell = tell;
  }

  /** From the first spawn on: what the machine did while the harness was loading is no part of the run. */
  begin(): void {
    this.#timer ??= setInterval(() => this.look(), LOOK_EVERY_MS);
    if (HAS_PROC) this.#gauge ??= new PressureGauge(process.ppid);
  }

  /** Tells `gone` or `helper-gone` when the owner has no process left. */
  awaitGone(owner: Owner): void {
    this.#awaited.add(owner);
  }

  close(): void {
    clearInterval(this.#timer);
  }

  look(): Member[] {
    const members = this.#family.members();
    const now = new Map(members.map((member) => [member.pid, member]));
    const ended = [...this.#known.values()].filter(({ pid }) => !now.has(pid));
    const started = members.filter(({ pid }) => !this.#known.has(pid));
    this.#known = now;
    if (ended.length + started.length > 0) this.#tell({ kind: 'family', members });
    for (const member of ended) this.#changed('child-ended', member);
    for (const member of started) this.#changed('child-started', member);

    const pressure = this.#gauge?.read(members.map(({ pid }) => pid));
    if (pressure) this.#tell({ kind: 'events', events: [{ type: 'sampled', atMs: monotonicMs(), ...pressure }] });

    for (const owner of this.#awaited) {
      if (members.some((member) => member.owner === owner)) continue;
      this.#awaited.delete(owner);
      const atMs = monotonicMs();
      this.#tell({
        kind: 'events',
        events: [owner > 0 ? { type: 'gone', atMs, generation: owner } : { type: 'helper-gone', atMs, helper: -owner }],
      });
    }
    return members;
  }
}
