/** Every finding about items, under its code. */
export { fetchesWhileStopping as 'fetches-while-stopping' } from './fetches-while-stopping.js';
export { graceTooShort as 'grace-too-short' } from './grace-too-short.js';
export { hangsWithService as 'hangs-with-service' } from './hangs-with-service.js';
export { itemFailed as 'item-failed' } from './item-failed.js';
export { itemInterrupted as 'item-interrupted' } from './item-interrupted.js';
export { itemLost as 'item-lost' } from './item-lost.js';
export { itemRepeated as 'item-repeated' } from './item-repeated.js';
export { itemStuck as 'item-stuck' } from './item-stuck.js';
export { neverExits as 'never-exits' } from './never-exits.js';
export { neverRecovers as 'never-recovers' } from './never-recovers.js';
export { queueBlocked as 'queue-blocked' } from './queue-blocked.js';
export { staleWorker as 'stale-worker' } from './stale-worker.js';
