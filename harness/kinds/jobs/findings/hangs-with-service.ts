import { formatDuration } from '../../../core/primitives/format.js';
import { outagesIn } from '../../../engine/services/outages.js';
import { HANGS_WITH_SERVICE, LEAST_HANG_MS } from '../../shared/process/services/explanations.js';
import { attemptSpans, longestBesideMs } from '../attempt-spans.js';
import type { ItemRule } from './shared/evidence.js';

/** The line of an item that goes on at the thaw can be read before the thaw is recorded. */
const THAW_SEEN_WITHIN_MS = 100;

export const hangsWithService: ItemRule = {
  ...HANGS_WITH_SERVICE,
  detect({ history }) {
    for (const { fellTo, service, fromMs, toMs: backMs } of outagesIn(history)) {
      if (fellTo !== 'service-freeze' && fellTo !== 'service-stall') continue;
      const toMs = Math.min(backMs, history.endMs);
      // Each outage that is left takes a pass over all the attempts.
      if (toMs - fromMs < LEAST_HANG_MS) continue;
      const usualMs = longestBesideMs(history, fromMs, toMs);
      // An item whose worker has ended is not waiting for anything.
      const endedMs = history.generations.findLast(({ exit }) => exit && exit.atMs < toMs)?.exit?.atMs ?? 0;
      const hung = attemptSpans(history).find(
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
