import type { Verb } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import { memoise } from '../../core/primitives/memoise.js';
import type { Span } from '../../core/primitives/span.js';
import { highest } from '../../core/primitives/statistics.js';
import { attemptsIn } from './attempts.js';

/** The time for which each attempt was open, to set against an outage. */
export const attemptSpans = memoise((history: History): readonly (Span & { id: string; end?: Verb })[] =>
  attemptsIn(history).map(({ id, startMs, end, takenOverMs = Infinity }) => ({
    id,
    fromMs: startMs,
    toMs: end?.atMs ?? takenOverMs,
    end: end?.verb,
  })),
);

/** The longest that an item took, of those that were done at another time than this. */
export const longestBesideMs = (history: History, fromMs: number, toMs: number): number =>
  highest(
    attemptSpans(history).flatMap((each) =>
      each.end === 'done' && (each.toMs <= fromMs || each.fromMs >= toMs) ? each.toMs - each.fromMs : [],
    ),
  ) ?? 0;
