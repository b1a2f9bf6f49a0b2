import { bisector, sort } from 'd3-array';
import type { Verb } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import { memoise } from '../../core/primitives/memoise.js';
import type { Span } from '../../core/primitives/span.js';
import { attemptsIn } from './attempts.js';

export interface AttemptSpan extends Span {
  readonly id: string;
  readonly end?: Verb;
}

/** The time for which each attempt was open, to set against an outage. */
export const attemptSpans = memoise((history: History): readonly AttemptSpan[] =>
  attemptsIn(history).map(({ id, startMs, end, takenOverMs = Infinity }) => ({
    id,
    fromMs: startMs,
    toMs: end?.atMs ?? takenOverMs,
    end: end?.verb,
  })),
);

const [byStart, byEnd] = [bisector(({ fromMs }: Span) => fromMs), bisector(({ toMs }: Span) => toMs)];

export const attemptsBegunIn = (history: History, fromMs: number, toMs: number): AttemptSpan[] => {
  const all = attemptSpans(history);
  return all.slice(byStart.left(all, fromMs), byStart.left(all, toMs));
};

/** At each index, the greatest length among the spans up to that one. */
function longestSoFarMs(spans: readonly Span[]): number[] {
  let longestMs = 0;
  return spans.map(({ fromMs, toMs }) => (longestMs = Math.max(longestMs, toMs - fromMs)));
}

/** A run may have thousands of outages, so each is answered by a search and not by a pass over the attempts. */
const doneIndex = memoise((history: History) => {
  const inOrderOfStart = attemptSpans(history).filter(({ end }) => end === 'done');
  const inOrderOfEnd = sort(inOrderOfStart, ({ toMs }) => toMs);
  return {
    inOrderOfStart,
    inOrderOfEnd,
    longestUntilMs: longestSoFarMs(inOrderOfEnd),
    longestFromMs: longestSoFarMs(inOrderOfStart.toReversed()).reverse(),
  };
});

/** The longest that an item took, of those that were done at another time than this. */
export function longestBesideMs(history: History, fromMs: number, toMs: number): number {
  const { inOrderOfStart, inOrderOfEnd, longestUntilMs, longestFromMs } = doneIndex(history);
  return Math.max(
    longestUntilMs[byEnd.right(inOrderOfEnd, fromMs) - 1] ?? 0,
    longestFromMs[byStart.left(inOrderOfStart, toMs)] ?? 0,
  );
}
