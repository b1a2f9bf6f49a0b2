/** Every value of `do`, under its own name. */
export { cut, stall } from './connections.js';
export { deploy } from './deploy.js';
export { freeze } from './freeze.js';
export { powerLoss as 'power-loss' } from './power-loss.js';
export { reload } from './reload.js';
export { run } from './run.js';
export { kill, signal } from './signal.js';
export { replace, stop } from './stop.js';
