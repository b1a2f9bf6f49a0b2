import { itemFailed } from './item-failed.js';
import { itemLost } from './item-lost.js';
import { itemRepeated } from './item-repeated.js';
import { itemStuck } from './item-stuck.js';
import { queueBlocked } from './queue-blocked.js';
import { staleWorker } from './stale-worker.js';

export const ITEM_RULES = {
  'item-lost': itemLost,
  'item-stuck': itemStuck,
  'item-repeated': itemRepeated,
  'item-failed': itemFailed,
  'stale-worker': staleWorker,
  'queue-blocked': queueBlocked,
};
