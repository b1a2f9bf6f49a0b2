/** Which items the faults of a jobs experiment met, and whether the worker failed by itself. */
import { between, lastUntil } from '../judge/by-time.js';
import type { Ledger } from '../judge/ledger.js';
import { ownExit } from '../judge/own-exit.js';
import type { Work } from '../judge/untested-faults.js';
import { counted } from '../judge/wording.js';
import type { Account } from './books.js';

/** The effects file does not say which worker has an item, so an item on any replica counts. */
export function itemWork(ledger: Ledger, accounts: readonly Account[]): Work {
  const started = new Set<string>();
  const inProgress = ledger.all('effect').map(({ atMs, verb, key }) => {
    if (verb === 'start') started.add(key);
    else if (verb !== 'queued') started.delete(key);
    return { atMs, items: started.size };
  });
  const wasUnderWay = (fromMs: number, toMs: number): boolean =>
    [lastUntil(inProgress, fromMs), ...between(inProgress, fromMs, toMs)].some((change) => change?.items);

  // With no line at all, the worker may simply not write to the effects file.
  const logs = accounts.some(({ lines }) => lines.length > 0);
  const unfinished = accounts.filter(({ outcome }) => ['stuck', 'lost', 'failed'].includes(outcome)).length;
  const stalled = logs && unfinished > 0 && ledger.all('fault-fired').length === 0;
  return {
    underWay: 'item in progress',
    metBy: ({ atMs }) => (wasUnderWay(atMs, atMs) ? 'work' : undefined),
    wasUnderWay,
    ownFailure:
      ownExit(ledger) ??
      (stalled ? `${counted(unfinished, 'item was', 'items were')} never done, with no fault to blame` : undefined),
    wouldHaveReached: (trigger) =>
      trigger.on === 'log' || ((trigger.on === 'started' || trigger.on === 'done') && accounts.length >= trigger.count),
  };
}
