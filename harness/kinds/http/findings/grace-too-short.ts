import { wasRefused } from '../../../core/history/events.js';
import { frozenMs } from '../../../core/history/generation.js';
import { countRequests, formatDuration } from '../../../core/primitives/format.js';
import { highest, lowest } from '../../../core/primitives/statistics.js';
import { lastOutage } from '../../../engine/services/outages.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { GRACE_TOO_SHORT } from '../../shared/process/findings/shared/grace-kills.js';
import { graceRanOut } from '../../shared/process/miss-basis.js';
import { stopLosses } from './shared/stop-losses.js';
import { surveyOf } from './shared/stop-surveys.js';
import { type Stop, stopsIn } from './shared/stops.js';

export const graceTooShort: ProcessRule = {
  ...GRACE_TOO_SHORT,
  margin(evidence) {
    const cut = stopLosses(evidence).toGraceKill;
    const generation = cut.first?.generation ?? stopsIn(evidence).find(({ kill }) => kill)?.generation;
    return generation && graceRanOut(generation, lowest(cut.map(({ request }) => request.sentMs)) ?? undefined);
  },

  adviceFor(evidence) {
    const killed = stopsIn(evidence).flatMap(({ kill, ...stop }) => (kill ? { ...stop, killMs: kill.atMs } : []));
    if (
      killed.every(
        ({ generation, signal, killMs }) => frozenMs(generation, signal.atMs, killMs) > (killMs - signal.atMs) / 2,
      )
    )
      return {
        cause: 'The worker was frozen for most of the grace, so it could not finish its requests.',
        fix: 'No grace saves a worker that stays frozen. To test the drain, end the freeze before the stop.',
      };
    const stillListened = killed.some(({ generation, killMs }) =>
      surveyOf(generation, evidence.history, 'deadline', killMs)?.processes.some(
        (each) => each.listening && each.generation === generation.number,
      ),
    );
    return stillListened
      ? {
          cause:
            'The worker still listened when it was killed. Either its requests need longer than the grace, or it never acted on the signal.',
          fix: `${graceTooShort.fix} If an idle worker is killed too, handle the signal.`,
        }
      : undefined;
  },
  losses: (evidence) => stopLosses(evidence).toGraceKill,

  detect(evidence) {
    const cut = stopLosses(evidence).toGraceKill.filter(({ request }) => !wasRefused(request.cause));
    // No grace is long enough for a worker that waits for a service.
    const wasStillWorking = ({ signal, kill, stall }: Stop): boolean =>
      kill !== undefined &&
      signal.reason !== 'liveness' &&
      !stall &&
      !lastOutage(evidence.history, kill.atMs, kill.atMs);
    const generation = cut.first?.generation;
    const { signal, kill } =
      stopsIn(evidence).find((stop) => (generation ? stop.generation === generation : wasStillWorking(stop))) ?? {};
    if (!signal || !kill) return undefined;

    const had = `The worker had ${formatDuration(kill.atMs - signal.atMs)} after ${signal.signal}, and was killed`;
    const oldestMs = highest(cut.map(({ request }) => request.endedMs - request.sentMs));
    if (oldestMs === null) return `${had} before it had time to exit.`;
    return `${had} with ${countRequests(cut.length)} unfinished. ${cut.length === 1 ? 'It' : 'The oldest'} had been running for ${formatDuration(oldestMs)}.`;
  },
};
