/** Which items the faults of a jobs experiment met, and whether the worker failed by itself. */

import type { EventOf } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import { between, lastUntil } from '../../core/primitives/by-time.js';
import { pluralise } from '../../core/primitives/format.js';
import type { Work } from '../shared/process/fault-coverage.js';
import { ownExit } from '../shared/process/own-exit.js';
import { attemptsOpenAt } from './attempts.js';
import { READ_WITHIN_MS } from './disruptions.js';
import type { ItemResult } from './item-tracker.js';

export function itemWork(history: History, results: readonly ItemResult[]): Work {
  const started = new Set<string>();
  const inProgress = history.all('effect').map(({ atMs, verb, key }) => {
    if (verb === 'start') started.add(key);
    else if (verb !== 'queued') started.delete(key);
    return { atMs, items: started.size };
  });
  const wasUnderWay = (fromMs: number, toMs: number): boolean =>
    [lastUntil(inProgress, fromMs), ...between(inProgress, fromMs, toMs)].some((change) => change?.items);

  // With no line at all, the worker may simply not write to the effects file.
  const logs = results.some(({ lines }) => lines.length > 0);
  const unfinished = results.filter(({ outcome }) => ['stuck', 'lost', 'failed'].includes(outcome)).length;
  const stalled = logs && unfinished > 0 && history.all('fault-fired').length === 0;
  return {
    underWay: 'item in progress',
    unit: 'item',
    toBeMet: 'an item, make the items slower',
    metBy: (signal) => (metAnItem(signal, history) ? 'work' : undefined),
    wasUnderWay,
    reached(replicas) {
      const upMs = history.generations.find(
        ({ replica, upMs }) => replicas.includes(replica) && upMs !== undefined,
      )?.spawnedMs;
      return history.all('effect').some(({ verb, atMs }) => verb === 'start' && atMs >= (upMs ?? Infinity));
    },
    ownFailure:
      ownExit(history) ??
      (stalled ? `${pluralise(unfinished, 'item was', 'items were')} never done, with no fault to blame` : undefined),
    wouldHaveReached: (trigger) =>
      trigger.on === 'log' || ((trigger.on === 'started' || trigger.on === 'done') && results.length >= trigger.count),
  };
}

/**
 * The effects file does not say which worker has an item, so one on any replica counts, unless it ended during a freeze.
 * A last line that is read just after the signal may have been written before it.
 */
function metAnItem({ atMs, signal }: EventOf<'signalled'>, history: History): boolean {
  const open = attemptsOpenAt(history, atMs);
  const thaw = history.generations.flatMap(({ signalsFor }) => signalsFor?.thaw ?? []).find((each) => each.atMs > atMs);
  const heldUntilMs = Math.max(atMs + READ_WITHIN_MS, signal === 'SIGSTOP' ? (thaw?.atMs ?? Infinity) : 0);
  return open.some(({ end }) => !end || end.atMs >= heldUntilMs);
}
