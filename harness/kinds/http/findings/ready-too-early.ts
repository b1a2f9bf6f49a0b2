import { countRequests, formatDuration } from '../../../core/primitives/format.js';
import { highest, lowest } from '../../../core/primitives/statistics.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { describeFailures, lossesBeforeFaults } from './shared/losses-before-faults.js';

/** So many answers in a row show that the failures are over, rather than occasional. */
const LEAST_LATER_ANSWERS = 5;
/** Requests sent this close together were sent at once, and may go either way. */
const TOGETHER_MS = 50;

export const readyTooEarly: ProcessRule = {
  severity: 'error',
  title: 'The worker is ready by its probe, and real requests fail until a little later',
  cause:
    'The worker listens, or passes its readiness check, before it can serve: it is still loading, or something that it needs is.',
  fix: 'Listen only when start-up is complete, or make the readiness route fail until then, and probe that route (--ready; in a file, worker.ready.http).',
  detail:
    'Found when the first requests after readiness fail, with no fault, and all later ones are answered. Every start and ' +
    'every deploy then loses the traffic of that gap. With no readiness route given, an open port counts as ready.',
  fixIn: {
    Node: 'Await connections and caches before calling listen().',
    Python: 'Do the loading in the start-up half of the lifespan handler, not in a background task.',
    Go: 'Load before ListenAndServe, or have the readiness handler read an atomic.Bool that loading sets.',
  },
  timingIndependent: true,
  hides: { 'fails-without-fault': 'symptom' },
  losses: lossesBeforeFaults,

  detect(evidence) {
    const failed = lossesBeforeFaults(evidence);
    const readyMs = failed.first?.generation?.readyMs;
    const lastFailureMs = highest(failed.map(({ request }) => request.sentMs));
    if (readyMs === undefined || lastFailureMs === null || failed.some(({ fellTo }) => fellTo !== 'none'))
      return undefined;

    const answeredMs = evidence.history.requests
      .filter(({ outcome }) => outcome === 'answered')
      .map(({ sentMs }) => sentMs);
    const laterMs = answeredMs.filter((sentMs) => sentMs > lastFailureMs + TOGETHER_MS);
    if (laterMs.length < LEAST_LATER_ANSWERS || (lowest(answeredMs) ?? 0) < lastFailureMs - TOGETHER_MS)
      return undefined;
    return `The first ${countRequests(failed.length)} failed (${describeFailures(failed)}). From ${formatDuration((lowest(laterMs) ?? 0) - readyMs)} after the worker was ready, all were answered.`;
  },
};
