import type { MemoryPolicy } from '../experiment/experiment.js';
import type { World } from '../world/world.js';
import type { Generation } from './generation.js';
import type { Supervisor } from './supervisor.js';

/** With no limit to enforce, RSS is still read for `peakRssMiB`. */
const UNLIMITED: MemoryPolicy = { limitMiB: Infinity, source: 'rss', intervalMs: 100 };

/** Records each generation's RSS, and kills its whole tree when it goes over the limit. */
export function watchMemory(world: World, supervisor: Supervisor, policy: MemoryPolicy = UNLIMITED): void {
  const { clock, journal, processes } = world;

  const enforce = (generation: Generation, source: MemoryPolicy['source'], usedMiB: number): void => {
    if (source === policy.source && usedMiB > policy.limitMiB && generation.running && !generation.doomed) {
      generation.signal('SIGKILL', 'tree', 'memory');
    }
  };

  const measure = (generation: Generation, done?: () => void): void => {
    processes.measureRss(generation.number, (rssMiB) => {
      if (rssMiB === null) return;
      journal.record({ type: 'measured', atMs: clock.nowMs(), generation: generation.number, rssMiB });
      enforce(generation, 'rss', rssMiB);
      done?.();
    });
  };

  const keepMeasuring = (generation: Generation): void => {
    clock.after(policy.intervalMs, () => generation.running && measure(generation, () => keepMeasuring(generation)));
  };

  journal.on('spawned', () => keepMeasuring(supervisor.current));
  // A generation that lives for less than one interval still gets a figure.
  journal.on('ready', () => measure(supervisor.current));
  journal.on('reported', ({ generation, heldMiB }) => {
    if (generation === supervisor.current.number) enforce(supervisor.current, 'reported', heldMiB);
  });
}
