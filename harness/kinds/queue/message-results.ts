/** What became of each message, from the history alone. */
import './events.js';
import type { EventOf } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import type { QUEUE_OUTCOMES } from './metrics.js';

export interface MessageResult {
  readonly id: number;
  readonly key: number;
  /** Undefined for a resent copy. */
  readonly site: string | undefined;
  readonly origin: number;
  readonly plannedMs: number;
  endedMs: number;
  /** Undefined only in a history that was cut off. */
  outcome: keyof typeof QUEUE_OUTCOMES | undefined;
  deliveries: number;
  /** For an original message: how often it or a resent copy was worked on with success. */
  applied: number;
}

export interface QueueResults {
  /** By id. */
  readonly messages: readonly MessageResult[];
  /** The batches that held first deliveries. */
  readonly firstCalls: readonly EventOf<'batch-ended'>[];
  readonly keys: number;
  /** The keys whose last write is not their newest message. */
  readonly staleKeys: readonly number[];
}

/** Cached, since both the judge and the timeline need the results, of up to a million messages. */
const ofEndedRuns = new WeakMap<History, QueueResults>();

export function queueResults(history: History): QueueResults {
  const results = ofEndedRuns.get(history) ?? replay(history);
  if (history.ending) ofEndedRuns.set(history, results);
  return results;
}

function replay(history: History): QueueResults {
  const messages: MessageResult[] = [];
  const newest = new Map<number, number>();
  for (const sent of history.all('messages-sent')) {
    for (const [index, key] of sent.keys.entries()) {
      const id = sent.firstId + index;
      const [site, origin] = 'site' in sent ? [sent.site, id] : [undefined, sent.origins[index] ?? id];
      messages.push({
        id,
        key,
        site,
        origin,
        plannedMs: sent.atMs,
        endedMs: history.endMs,
        outcome: undefined,
        deliveries: 0,
        applied: 0,
      });
      if (site !== undefined) newest.set(key, id);
    }
  }

  const message = (id: number): MessageResult => messages[id - 1] as MessageResult;
  const end = (ids: readonly number[], outcome: MessageResult['outcome'], endedMs: number): void => {
    for (const id of ids) {
      message(id).outcome = outcome;
      message(id).endedMs = endedMs;
    }
  };
  const lastWritten = new Map<number, number>();
  const write = (ids: readonly number[]): void => {
    for (const id of ids) lastWritten.set(message(id).key, message(id).origin);
  };
  const firstCalls: EventOf<'batch-ended'>[] = [];
  for (const batch of history.all('batch-ended')) {
    const { atMs, ids, worked = ids, written = worked, crashed } = batch;
    if (message(ids[0] ?? 0).deliveries === 0) firstCalls.push(batch);
    for (const id of ids) message(id).deliveries++;
    for (const id of worked) message(message(id).origin).applied++;
    if (!crashed) end(worked, 'delivered', atMs);
    write(written);
  }
  for (const { written } of history.all('store-closed')) write(written);
  for (const { ids, atMs } of history.all('dead-lettered')) end(ids, 'deadLettered', atMs);
  for (const { ids, atMs } of history.all('expired')) end(ids, 'expired', atMs);

  return {
    messages,
    firstCalls,
    keys: newest.size,
    staleKeys: [...newest.keys()].filter((key) => lastWritten.get(key) !== newest.get(key)),
  };
}

/** Each change in the number of messages that have been sent and have not ended: when, and to what. */
export function backlogOf(history: History): [atMs: number, messages: number][] {
  const changes = [
    ...history.all('messages-sent').map(({ atMs, keys }) => [atMs, keys.length] as const),
    ...history
      .all('batch-ended')
      .map(({ atMs, ids, worked = ids, crashed }) => [atMs, crashed ? 0 : -worked.length] as const),
    ...[...history.all('dead-lettered'), ...history.all('expired')].map(
      ({ atMs, ids }) => [atMs, -ids.length] as const,
    ),
  ];
  let backlog = 0;
  return changes
    .sort((a, b) => a[0] - b[0] || a[1] - b[1])
    .map(([atMs, change]) => {
      backlog += change;
      return [atMs, backlog];
    });
}
