import { PROMPT_EXIT_MS } from '../../../core/history/generation.js';
import { pluralise } from '../../../core/primitives/format.js';
import type { LazyList } from '../../../core/primitives/lazy-list.js';
import type { Evidence, ProcessRule } from '../../shared/process/evidence.js';
import { HTTP2_DRAIN, isAdvanceNotice } from './shared/goaway.js';
import { marginOfCut, type StopLoss, stopLosses, wasCut } from './shared/stop-losses.js';
import { describeStop } from './shared/stops.js';

export const streamLostAfterGoaway: ProcessRule = {
  severity: 'error',
  title: 'The worker says in GOAWAY that it has taken a stream, and then cuts the stream off',
  cause: 'The worker does not wait for its open streams after GOAWAY, or not for long enough.',
  fix: 'After GOAWAY, wait until every stream up to its last stream id has ended.',
  detail:
    'Found when a stream at or below the last stream id of a GOAWAY is cut off after the stop signal, with no SIGKILL. Its ' +
    'client cannot know whether the work was done, so it must not send the request again. A stream above that id is refused-stream, and is safe to send again.',
  fixIn: HTTP2_DRAIN,
  needs: 'stop-signal',
  timingIndependent: true,
  hides: {
    'in-flight-lost': 'coarser',
    'response-truncated': 'coarser',
    'close-race': 'symptom',
    'backlog-reset': 'symptom',
  },
  margin(evidence) {
    const cut = lostThoughTaken(evidence).first;
    return cut && cut.request.endedMs - cut.signal.atMs > PROMPT_EXIT_MS ? marginOfCut(cut) : undefined;
  },
  countedIn: ['dropped'],
  detect(evidence) {
    const lost = lostThoughTaken(evidence);
    return (
      lost.first &&
      `The worker sent GOAWAY and ${describeStop(lost.first)}, cutting off ${pluralise(lost.length, 'stream')} at or below the last stream id.`
    );
  },
};

function lostThoughTaken(evidence: Evidence): LazyList<StopLoss> {
  // The first of two GOAWAYs names no real stream, so it promises nothing.
  const taken = new Set(
    evidence.history.all('goaway').flatMap((goaway) => (isAdvanceNotice(goaway) ? [] : goaway.taken)),
  );
  return stopLosses(evidence).all.filter(
    (loss) => taken.has(loss.request.id) && (wasCut(loss) || loss.request.cause === 'truncated'),
  );
}
