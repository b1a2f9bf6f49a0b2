/** Every finding about a supervised process, whatever its work, under its code. */
export { crashLoop as 'crash-loop' } from './crash-loop.js';
export { exitsWithService as 'exits-with-service' } from './exits-with-service.js';
export { gaveUp as 'gave-up' } from './gave-up.js';
export { invariantBroken as 'invariant-broken' } from './invariant-broken.js';
export { memoryKill as 'memory-kill' } from './memory-kill.js';
export { needsServiceAtStart as 'needs-service-at-start' } from './needs-service-at-start.js';
export { orphanLeft as 'orphan-left' } from './orphan-left.js';
export { restartStorm as 'restart-storm' } from './restart-storm.js';
export { startMemorySpike as 'start-memory-spike' } from './start-memory-spike.js';
