import { wasRefused } from '../../../core/history/events.js';
import { fatalSecondSignal } from '../../../core/history/generation.js';
import { countRequests, formatDuration } from '../../../core/primitives/format.js';
import type { LazyList } from '../../../core/primitives/lazy-list.js';
import type { Evidence, ProcessRule } from '../../shared/process/evidence.js';
import { answeredSince, outlivedItsConnections, TOGETHER_MS } from './shared/stop-conduct.js';
import { type StopLoss, stopLosses } from './shared/stop-losses.js';
import { describeStop } from './shared/stops.js';

export const secondSignalKills: ProcessRule = {
  severity: 'warning',
  title: 'A repeated stop signal cuts the drain short',
  cause: 'The handler is removed after the first signal, or takes a second one as an order to quit at once.',
  fix: 'Keep the handler in place, and ignore further signals while draining.',
  detail:
    'A signal arrives twice more often than one would think: a supervisor signals the whole group, and a wrapper in it ' +
    'forwards the same signal again. Quitting on a second Ctrl-C is a fair choice for SIGINT, which is why this is a warning.',
  fixIn: {
    Node: "Use process.on('{signal}', …) with a flag, not process.once(). A second server.close() calls back with an error.",
    Python: 'Do not put signal.SIG_DFL back until the drain is over.',
    Go: "Do not call signal.NotifyContext's stop function until Shutdown has returned.",
    uvicorn: 'A second SIGINT makes uvicorn exit at once. Stop it with SIGTERM.',
  },
  recipeIn: ['Node', 'Next.js', 'NestJS', 'Python', 'Go', 'Ruby', 'Java'],

  needs: 'stop',

  adviceFor: (evidence) =>
    endedAbnormally(lostToSecondSignal(evidence).first)
      ? undefined
      : {
          cause:
            'The handler takes a second signal as an order to quit at once, or a deadline of its own ran out just then. A run with one signal tells which.',
        },

  detect(evidence) {
    const lost = lostToSecondSignal(evidence);
    const { first } = lost;
    const second = first && fatalSecondSignal(first.generation);
    if (!first || !second) return undefined;
    const gap = formatDuration(second.atMs - first.signal.atMs);
    return `The worker was draining when a second signal came, ${gap} after the first. It ${describeStop({ ...first, signal: second })}, leaving ${countRequests(lost.length)} unanswered.`;
  },
};

const endedAbnormally = (loss: StopLoss | undefined): boolean => loss?.generation.exit?.code !== 0;

function lostToSecondSignal(evidence: Evidence): LazyList<StopLoss> {
  const { history } = evidence;
  const lost = stopLosses(evidence).toFurtherSignal.filter(
    ({ stage, request }) => stage !== undefined && stage !== 'queued' && !wasRefused(request.cause),
  );
  if (!lost.first) return lost;
  const { generation } = lost.first;
  const secondMs = fatalSecondSignal(generation)?.atMs ?? Infinity;
  const drainedOn = answeredSince(generation, history, secondMs + TOGETHER_MS).length > 0;
  // After one signal too, a correct server may close a half-sent request and exit.
  const died = endedAbnormally(lost.first) && !outlivedItsConnections(generation, history);
  return lost.filter(({ stage }) => !drainedOn && (stage !== 'unsent' || died));
}
