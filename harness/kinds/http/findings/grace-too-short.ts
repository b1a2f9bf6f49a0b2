import { wasRefused } from '../../../core/history/events.js';
import { frozenMs } from '../../../core/history/generation.js';
import { countRequests, formatDuration } from '../../../core/primitives/format.js';
import { highest, lowest } from '../../../core/primitives/statistics.js';
import { lastOutage } from '../../../engine/services/outages.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { graceRanOut } from '../../shared/process/miss-basis.js';
import { stopLosses } from './shared/stop-losses.js';
import { surveyOf } from './shared/stop-surveys.js';
import { type Stop, stopsIn } from './shared/stops.js';

export const graceTooShort: ProcessRule = {
  severity: 'error',
  title: 'The worker was killed while it was still working',
  cause: 'The open requests need longer than the grace, or would never have ended.',
  fix: 'Make the grace longer than the slowest request, with room to spare.',
  detail:
    'Found when SIGKILL, at the end of the grace, cuts off requests that the worker had taken. The grace ' +
    'is terminationGracePeriodSeconds in ' +
    'Kubernetes, stop_grace_period in Compose, TimeoutStopSec in systemd, kill_timeout in pm2.',

  needs: 'stop',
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
  countedIn: ['graceKills'],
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
    return `${had} with ${countRequests(cut.length)} unfinished. The oldest had been running for ${formatDuration(oldestMs)}.`;
  },
};
