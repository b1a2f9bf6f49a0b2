/** Every finding about a batch command, under its code. */
export { memoryKill as 'memory-kill' } from '../../shared/process/findings/memory-kill.js';
export { invariantBroken as 'invariant-broken' } from './invariant-broken.js';
export { overlapDiffers as 'overlap-differs' } from './overlap-differs.js';
export { overlapFails as 'overlap-fails' } from './overlap-fails.js';
export { rerunDiffers as 'rerun-differs' } from './rerun-differs.js';
export { rerunFails as 'rerun-fails' } from './rerun-fails.js';
