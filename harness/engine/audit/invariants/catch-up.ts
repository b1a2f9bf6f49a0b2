/** Tries an invariant until it holds, or the system has had its time to catch up. */

import { formatDuration } from '../../../core/primitives/format.js';
import type { World } from '../../../core/world/world.js';
import type { Answer } from './answer.js';
import type { Invariant } from './schema.js';

const FIRST_GAP_MS = 50;
const LONGEST_GAP_MS = 500;
/** A busy machine makes `within` at most this many times as long. */
const MOST_STRETCH = 4;

/** `askedMs` is when the question was put, after any wait for a worker. */
export type Ask = (isFirst: boolean, done: (answer: Answer, askedMs: number) => void) => void;

export const longestCatchUpMs = ({ withinMs, timeoutMs }: Invariant): number => MOST_STRETCH * withinMs + timeoutMs;

/** `within` counts from the second try, and anew whenever the output comes closer to what is expected. */
export function awaitCatchUp(
  { clock, journal }: Pick<World, 'clock' | 'journal'>,
  invariant: Invariant,
  ask: Ask,
  done: (answer: Answer) => void,
): void {
  const { withinMs, output: expected } = invariant;
  let closest: string | undefined;
  let [beganMs, sinceMs, waitedMs] = [Infinity, Infinity, 0];
  // The time for which the worker and the services waited for a core was no time to catch up in.
  const stopListening = journal.on('sampled', ({ workerWaitMs, throttledMs = 0, stealMs }) => {
    waitedMs += Math.max(workerWaitMs, throttledMs) + stealMs;
  });
  const finish = (answer: Answer): void => {
    stopListening();
    done(answer);
  };

  const tryAgain = (gapMs: number): void =>
    ask(false, (answer, askedMs) => {
      const { result, retry, output } = answer;
      if (result === 'held' || retry === 'never') return finish(answer);
      const cameCloser = output !== undefined && (closest === undefined || isCloser(output, closest, expected));
      if (cameCloser) closest = output;
      if (cameCloser || retry === 'later' || beganMs === Infinity) [sinceMs, waitedMs] = [askedMs, 0];
      beganMs = Math.min(beganMs, askedMs);

      const endMs = sinceMs + Math.min(withinMs + waitedMs, MOST_STRETCH * withinMs);
      if (askedMs >= endMs && retry !== 'later') return finish(answer);
      if (askedMs - beganMs >= longestCatchUpMs(invariant)) {
        const state = result === 'broken' ? 'the system was still catching up' : 'there was still no answer';
        return finish({
          result: 'unknown',
          seen: `${state} after ${formatDuration(askedMs - beganMs)}: ${answer.seen}`,
        });
      }
      const nextMs = clock.nowMs() + gapMs;
      clock.at(retry === 'later' ? nextMs : Math.min(nextMs, endMs), () =>
        tryAgain(Math.min(2 * gapMs, LONGEST_GAP_MS)),
      );
    });

  ask(true, (answer) =>
    answer.result === 'held' || answer.retry === 'never' ? finish(answer) : tryAgain(FIRST_GAP_MS),
  );
}

/** Fewer rows, or a lower count. Any change would not do, since an output may hold the time of day. */
function isCloser(output: string, before: string, expected: string | undefined): boolean {
  const distance = (text: string): number => Math.abs(Number.parseFloat(text) - Number.parseFloat(expected ?? ''));
  if (distance(output) < distance(before)) return true;
  if (distance(output) > distance(before)) return false;
  return output.length === before.length ? output < before : output.length < before.length;
}
