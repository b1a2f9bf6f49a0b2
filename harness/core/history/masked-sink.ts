/** Every event passes through here on its way into a history, so no part of a run has to remember to mask its text. */

import type { Mask } from '../config/secrets/mask.js';
import { type EventOf, type HistoryEvent, LONGEST_LOG_LINE, type Sink } from './events.js';

/** These hold our own words, the experiment's names, or ids, which must stay distinct. Any other text is masked. */
const KEPT_FIELDS: ReadonlySet<string> = new Set(
  'type world reason cause signal target decision moment probe result verb do by runtime code route service key runId'.split(
    ' ',
  ),
);

/**
 * Log lines come masked, from where they are read. But a worker may log a token before the login's response tells the
 * harness that it is a secret. So in a run that logs in, they are held back until the login is over, and masked again.
 */
export function withMask(sink: Sink, mask: Mask, logsIn: boolean): Sink {
  let held: EventOf<'logged'>[] | undefined = logsIn ? [] : undefined;
  const pass = ({ awaited: _, ...event }: EventOf<'logged'>): void =>
    sink(logsIn ? { ...event, line: mask(withoutCutWord(event.line)) } : event);
  return (event) => {
    if (event.type === 'logged') return held ? void held.push(event) : pass(event);
    if (event.type === 'login-began') held ??= [];
    if (event.type === 'logged-in' || event.type === 'ended') {
      const lines = held ?? [];
      held = undefined;
      for (const line of lines) pass(line);
    }
    sink(maskedEvent(event, mask));
  };
}

/** The start of a token would not be recognised. */
const withoutCutWord = (line: string): string =>
  line.length < LONGEST_LOG_LINE ? line : line.replace(/(?<![\w.%+/=-])[\w.%+/=-]+$/, '…');

function maskedEvent(event: HistoryEvent, mask: Mask): HistoryEvent {
  if (event.type === 'service') return { ...event, event: maskedEvent(event.event, mask) };
  let masked = event;
  for (const field in event) {
    const value: unknown = event[field as keyof HistoryEvent];
    if (typeof value === 'string' && !KEPT_FIELDS.has(field)) masked = { ...masked, [field]: mask(value) };
  }
  return masked;
}
