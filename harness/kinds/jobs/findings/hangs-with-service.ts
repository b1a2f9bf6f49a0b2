import { sort } from 'd3-array';
import { lastUntil } from '../../../core/primitives/by-time.js';
import { formatDuration } from '../../../core/primitives/format.js';
import { outagesIn } from '../../../engine/services/outages.js';
import { HANGS_WITH_SERVICE, LEAST_HANG_MS } from '../../shared/process/services/explanations.js';
import { type AttemptSpan, attemptsBegunIn, longestBesideMs } from '../attempt-spans.js';
import type { ItemRule } from './shared/evidence.js';

/** The line of an item that goes on at the thaw can be read before the thaw is recorded. */
const THAW_SEEN_WITHIN_MS = 100;

export const hangsWithService: ItemRule = {
  ...HANGS_WITH_SERVICE,
  detect({ history }) {
    const exits = sort(
      history.generations.flatMap(({ exit }) => exit ?? []),
      ({ atMs }) => atMs,
    );
    // The outages come in order, so the attempts that are open at the start of each are found in one pass.
    let [open, sweptToMs]: [AttemptSpan[], number] = [[], -Infinity];
    for (const { fellTo, service, fromMs, toMs: backMs } of outagesIn(history)) {
      if (fellTo !== 'service-freeze' && fellTo !== 'service-stall') continue;
      const toMs = Math.min(backMs, history.endMs);
      if (toMs - fromMs < LEAST_HANG_MS) continue;
      open = [...open, ...attemptsBegunIn(history, sweptToMs, fromMs)].filter((attempt) => attempt.toMs > fromMs);
      sweptToMs = fromMs;
      const usualMs = longestBesideMs(history, fromMs, toMs);
      // An item whose worker has ended is not waiting for anything.
      const endedMs = lastUntil(exits, toMs)?.atMs ?? 0;
      const hung = [...open, ...attemptsBegunIn(history, fromMs, toMs)].find(
        (attempt) =>
          attempt.fromMs >= endedMs &&
          attempt.toMs >= toMs - THAW_SEEN_WITHIN_MS &&
          toMs - Math.max(fromMs, attempt.fromMs) >= LEAST_HANG_MS + usualMs,
      );
      if (hung && usualMs > 0)
        return `Item ${hung.id} was under way for ${formatDuration(toMs - Math.max(fromMs, hung.fromMs))}, for as long as ${service} was silent. At other times, none took over ${formatDuration(usualMs)}.`;
    }
    return undefined;
  },
};
