import type { EventFields, EventType, HistoryEvent } from '../history/events.js';
import type { World } from './world.js';

/** Records an event at the time on the world's clock. */
export function recordNow<Type extends EventType>(
  { journal, clock }: Pick<World, 'journal' | 'clock'>,
  type: Type,
  fields: EventFields[Type],
): void {
  journal.record({ type, atMs: clock.nowMs(), ...fields } as HistoryEvent);
}
