import { open } from 'node:fs/promises';
import {
  type EventType,
  HISTORY_VERSION,
  type HistoryEvent,
  SIGNAL_REASONS,
  type Sink,
} from '../../core/history/events.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { valueAt } from '../../core/primitives/key-path.js';
import { displayPath } from '../files/text-file.js';
import { migrateHistory } from './migrate/history.js';

/** Streams a stored history. A broken last line is skipped, because a killed harness leaves one. */
export async function readHistory(file: string, sink: Sink): Promise<void> {
  const inputError = (line: number, message: string): BadInputError =>
    new BadInputError({ place: { source: displayPath(file), line }, message });
  const handle = await open(file);
  let add = sink;
  let number = 0;
  let broken: number | undefined;
  try {
    for await (const line of handle.readLines()) {
      number++;
      const text = line.trim();
      if (text === '') continue;
      if (broken !== undefined)
        throw inputError(broken, 'is not an event, and more follow it. Restore the file, or leave this run out.');
      const event = parseEvent(text);
      if (event?.type === 'began' && event.version > HISTORY_VERSION) {
        throw inputError(number, `has format version ${event.version}. Upgrade exitdrill to read it.`);
      }
      if (event?.type === 'began' && event.version < HISTORY_VERSION) add = migrateHistory(sink);
      if (event && hasRequiredFields(event)) add(event);
      else broken = number;
    }
  } finally {
    await handle.close();
  }
}

function parseEvent(text: string): HistoryEvent | undefined {
  try {
    const event = JSON.parse(text);
    return typeof event.type === 'string' && typeof event.atMs === 'number' ? event : undefined;
  } catch {
    return undefined;
  }
}

/** A history is read without a schema, for speed. These fields must be objects, or the judge would throw. */
const LISTS_AND_MAPPINGS = new Map<EventType, readonly string[]>([
  ['surveyed', ['processes', 'otherPorts', 'stages']],
  ['signalled', ['pids']],
  ['service', ['event']],
  ['audited', ['stored']],
  ['inspected', ['failed', 'cancelled', 'metrics']],
]);

function hasRequiredFields(event: HistoryEvent): boolean {
  // History uses these two values as property names, so text such as "__proto__" would break it.
  if (event.type === 'signalled' && !SIGNAL_REASONS.includes(event.reason)) return false;
  if (event.type === 'sent' && typeof event.id !== 'number') return false;
  return (LISTS_AND_MAPPINGS.get(event.type) ?? []).every((field) => valueAt(event, [field]) instanceof Object);
}
