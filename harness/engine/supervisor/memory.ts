import { recordNow } from '../../core/world/record-now.js';
import type { World } from '../../core/world/world.js';
import type { Generation } from './generation.js';
import type { MemoryPolicy, StopPolicy } from './policy.js';
import { stopGeneration } from './stop.js';
import type { Supervisor } from './supervisor.js';

/** With no limit to enforce, RSS is still read for `peakRssMiB`. */
const UNLIMITED: MemoryPolicy = { limitMiB: Infinity, source: 'rss', action: 'kill', intervalMs: 100 };

/** Records each generation's RSS, and ends it when it goes over the limit. */
export function watchMemory(
  world: World,
  supervisor: Supervisor,
  stop: StopPolicy,
  policy: MemoryPolicy = UNLIMITED,
): void {
  const { clock, journal, processes } = world;
  const measured = policy.source === 'reported' ? 'rss' : policy.source;

  const enforce = (generation: Generation, usedMiB: number): void => {
    if (usedMiB <= policy.limitMiB || !generation.running || generation.killSent) return;
    if (policy.action === 'kill') generation.signal('SIGKILL', 'tree', 'memory');
    else stopGeneration(world, generation, stop, 'memory', () => {});
  };

  const measure = (generation: Generation, done?: () => void): void => {
    processes.measureRss(generation.number, measured, (rssMiB) => {
      if (rssMiB === null) {
        if (processes.rssHasGaps) done?.();
        return;
      }
      recordNow(world, 'measured', { generation: generation.number, rssMiB });
      if (policy.source !== 'reported') enforce(generation, rssMiB);
      done?.();
    });
  };

  const keepMeasuring = (generation: Generation): void => {
    clock.after(policy.intervalMs, () => generation.running && measure(generation, () => keepMeasuring(generation)));
  };

  journal.on('spawned', () => {
    processes.watchPeak?.(supervisor.current.number, measured);
    keepMeasuring(supervisor.current);
  });
  // A hard limit stands for the kernel's, which misses no spike. A manager that stops the worker, as pm2 does, only polls.
  if (policy.action === 'kill' && policy.source !== 'reported')
    journal.on('measured', ({ generation, rssMiB, peak }) => {
      if (peak && generation === supervisor.current.number) enforce(supervisor.current, rssMiB);
    });
  // A generation that lives for less than one interval still gets a reading.
  journal.on('ready', () => measure(supervisor.current));
  journal.on('reported', ({ generation, heldMiB }) => {
    if (generation === supervisor.current.number && policy.source === 'reported') enforce(supervisor.current, heldMiB);
  });
}
