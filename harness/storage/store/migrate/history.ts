/** Upgrades the events of a history of version 1. Two releases wrote it, so a field may or may not be there. */

import type { HistoryEvent, Sink } from '../../../core/history/events.js';

export function migrateHistory(sink: Sink): Sink {
  /** The generations that are being stopped and have had no `released`, oldest first. */
  const stopping = new Set<number>();
  const upgraded = (event: HistoryEvent): HistoryEvent => {
    switch (event.type) {
      case 'stopping':
        stopping.add(event.generation);
        return event;
      case 'exited':
        stopping.delete(event.generation);
        return event;
      case 'released': {
        const generation = event.generation ?? [...stopping][0];
        stopping.delete(generation);
        return { ...event, generation };
      }
      case 'sampled':
        // With no running time on record, no slowdown can be worked out from the wait.
        return {
          ...event,
          workerWaitMs: event.workerWaitMs ?? event.waitMs,
          workerRunMs: event.workerRunMs ?? Infinity,
        };
      case 'ended':
        return 'detail' in event ? { ...event, service: /\bservices\.(\w+)/.exec(event.detail)?.[1] } : event;
      default:
        return event;
    }
  };
  return (event) => sink(upgraded(event));
}
