/** Every finding about items, under its code. */
export { itemFailed as 'item-failed' } from './item-failed.js';
export { itemLost as 'item-lost' } from './item-lost.js';
export { itemRepeated as 'item-repeated' } from './item-repeated.js';
export { itemStuck as 'item-stuck' } from './item-stuck.js';
export { queueBlocked as 'queue-blocked' } from './queue-blocked.js';
export { staleWorker as 'stale-worker' } from './stale-worker.js';
