/** Every event passes through here on its way into a history, so no part of a run has to remember to mask its text. */

import type { Mask } from '../config/secrets/mask.js';
import { type EventOf, type HistoryEvent, LONGEST_LOG_LINE, type Sink } from './events.js';

/** These hold our own words, the experiment's names, or ids, which must stay distinct. Any other text is masked. */
const KEPT_FIELDS: ReadonlySet<string> = new Set(
  'type world reason cause signal target decision moment probe result verb do by runtime code route service key runId'.split(
    ' ',
  ),
);

/** As long as a response takes by default. */
const HELD_FOR_FLOWS_MS = 10_000;

/**
 * Log lines come masked, from where they are read. But a worker may log a token before a response tells the harness that
 * it is a secret. So they are held back until the login is over, or for a while in a run with flows, and masked again.
 */
export function withMask(sink: Sink, mask: Mask, { logsIn, hasFlows }: { logsIn: boolean; hasFlows: boolean }): Sink {
  const held: EventOf<'logged'>[] = [];
  let loggingIn = logsIn;
  const passUntil = (untilMs: number): void => {
    const count = held.findIndex(({ atMs }) => atMs > untilMs);
    for (const { awaited: _, ...event } of held.splice(0, count < 0 ? held.length : count))
      sink(logsIn || hasFlows ? { ...event, line: mask(withoutCutWord(event.line)) } : event);
  };
  return (event) => {
    if (event.type === 'logged') held.push(event);
    if (event.type === 'login-began' || event.type === 'logged-in') loggingIn = event.type === 'login-began';
    if (event.type === 'ended') passUntil(Infinity);
    else if (held.length > 0 && !loggingIn) passUntil(hasFlows ? event.atMs - HELD_FOR_FLOWS_MS : Infinity);
    if (event.type !== 'logged') sink(maskedEvent(event, mask));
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
