import { wasRefused } from '../../../core/history/events.js';
import { frozenMs, signalFor, stopSignal } from '../../../core/history/generation.js';
import type { GenerationRecord } from '../../../core/history/history.js';
import { countRequests, formatDuration } from '../../../core/primitives/format.js';
import { highest, lowest } from '../../../core/primitives/statistics.js';
import { lastOutage } from '../../../engine/services/outages.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { graceRanOut } from '../../shared/process/miss-basis.js';
import { stalledStops } from './shared/stalled-stops.js';
import { lostAtStop } from './shared/stop-evidence.js';

export const graceTooShort: ProcessRule = {
  severity: 'error',
  title: 'The worker was killed while it was still working',
  cause: 'It stayed up to finish its requests, and the grace ended first.',
  fix: 'Make the grace longer than the slowest request, with room to spare.',
  detail:
    'Found when SIGKILL, at the end of the grace, cuts off requests that the worker had taken. The counts are those ' +
    'of in-flight-lost, but the fix is in the process manager, not in the code: terminationGracePeriodSeconds in ' +
    'Kubernetes, stop_grace_period in Compose, TimeoutStopSec in systemd, kill_timeout in pm2.',

  needs: 'stop',
  margin(evidence) {
    const cut = lostAtStop(evidence, 'grace-kill');
    const generation = cut.first?.generation ?? evidence.history.generations.find((each) => signalFor(each, 'grace'));
    return generation && graceRanOut(generation, lowest(cut.map(({ request }) => request.sentMs)) ?? undefined);
  },

  adviceFor: ({ history }) =>
    history.generations.filter((generation) => signalFor(generation, 'grace')).every(frozenForMostOfGrace)
      ? {
          cause: 'It was frozen for most of the grace, so it could not finish its requests.',
          fix: 'No grace saves a worker that stays frozen. To test the drain, end the freeze before the stop.',
        }
      : undefined,
  countedIn: ['graceKills'],
  losses: (evidence) => lostAtStop(evidence, 'grace-kill'),

  detect(evidence) {
    const cut = lostAtStop(evidence, 'grace-kill').filter(({ request }) => !wasRefused(request.cause));
    const stalled = new Set(stalledStops(evidence).map(({ generation }) => generation));
    const wasStillWorking = (each: GenerationRecord): boolean => {
      const killMs = signalFor(each, 'grace')?.atMs;
      if (killMs === undefined || each.stopping?.reason === 'liveness' || stalled.has(each)) return false;
      // No grace is long enough for a worker that waits for a service.
      return !lastOutage(evidence.history, killMs, killMs);
    };
    const generation = cut.first?.generation ?? evidence.history.generations.find(wasStillWorking);
    const [signal, kill] = generation ? [stopSignal(generation), signalFor(generation, 'grace')] : [];
    if (!signal || !kill) return undefined;

    const had = `The worker had ${formatDuration(kill.atMs - signal.atMs)} after ${signal.signal}, and was killed`;
    const oldestMs = highest(cut.map(({ request }) => request.endedMs - request.sentMs));
    if (oldestMs === null) return `${had} before it had time to exit.`;
    return `${had} with ${countRequests(cut.length)} unfinished. The oldest had been running for ${formatDuration(oldestMs)}.`;
  },
};

function frozenForMostOfGrace(generation: GenerationRecord): boolean {
  const [fromMs = 0, toMs = 0] = [stopSignal(generation)?.atMs, signalFor(generation, 'grace')?.atMs];
  return frozenMs(generation, fromMs, toMs) > (toMs - fromMs) / 2;
}
