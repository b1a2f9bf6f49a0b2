import { gotResponse } from '../../../core/history/events.js';
import { formatDuration } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { stopsIn } from './shared/stops.js';

/** A server that polls for its stop flag answers for a moment longer, and is not waiting on purpose. */
const LEAST_MS = 500;

export const readyWhileStopping: ProcessRule = {
  severity: 'warning',
  title: 'The readiness route goes on answering "ready" while the worker leaves',
  cause: 'The worker waits before it closes its listener, and does not tell its readiness route that it is stopping.',
  fix: 'Set a flag on the stop signal, and have the readiness route answer 503 from then on, or the gRPC health service NOT_SERVING.',
  detail:
    `Found when readiness passes ${LEAST_MS} ms or more after the stop signal, and never gives a failing status before the ` +
    'listener closes. A balancer that polls then sends requests until they are refused. Kubernetes takes a stopping pod ' +
    'out of its Service without asking, which is why this is a warning. It needs worker.ready.http and supervisor.stop.watch.',
  needs: 'stop',

  detect(evidence) {
    for (const { signal, wasReady, ownExit, probes: all } of stopsIn(evidence)) {
      if (!wasReady || !ownExit) continue;
      const probes = all.filter(({ probe }) => probe === 'ready');
      const readyForMs = (probes.findLast(({ result }) => result === 'ok')?.sentMs ?? 0) - signal.atMs;
      if (readyForMs >= LEAST_MS && probes.every(({ result }) => !gotResponse(result) && result !== 'timeout'))
        return `${evidence.plan.worker.ready.http} still passed ${formatDuration(readyForMs)} after ${signal.signal}, and gave no failing status before the listener closed.`;
    }
    return undefined;
  },
};
