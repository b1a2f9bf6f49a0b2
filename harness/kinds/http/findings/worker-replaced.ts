import { requestsWere } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { firstFaultMs } from '../../shared/process/first-fault.js';
import { SAME_EVENT_MS } from '../../shared/process/never-ready.js';
import { lossesBeforeFaults } from './shared/losses-before-faults.js';

export const workerReplaced: ProcessRule = {
  severity: 'error',
  title: 'The process that serves died and was replaced, while the main one stayed up',
  cause:
    'A wrapper or a master starts a new process, so the supervisor sees no exit. Whether the old one crashed or was ended is unknown from outside.',
  fix: "Find the reason in the worker's log, and count the master's respawns in your metrics.",
  detail:
    'Found when, with no fault, a descendant ends and takes the port or open requests with it, and another starts after it. ' +
    'A server that recycles its workers without loss, or forks for each request, is left alone. With no request lost, only a warning.',
  fixIn: {
    Node: "Log the code and signal in cluster.on('exit').",
    gunicorn: "Look in gunicorn's log for WORKER TIMEOUT, or for a worker ended by a signal.",
    'Shell wrappers': 'Replace the restart loop with `exec server`.',
  },
  timingIndependent: true,
  hides: { 'fails-without-fault': 'symptom', 'ready-too-early': 'symptom' },
  losses: lossesBeforeFaults,

  adviceFor: (evidence) => (lossesBeforeFaults(evidence).length === 0 ? { severity: 'warning' } : undefined),
  detect(evidence) {
    const { history } = evidence;
    const dropped = lossesBeforeFaults(evidence).filter(
      ({ request }) => request.cause !== undefined && request.cause !== 'timeout',
    );
    const death = history.all('child-ended').find(({ atMs, generation, listening }) => {
      const parent = history.generations[generation - 1];
      const unprovoked = atMs > (parent?.upMs ?? Infinity) && atMs < firstFaultMs(history, parent);
      const mattered = (): boolean =>
        listening || dropped.some(({ request }) => Math.abs(request.endedMs - atMs) <= SAME_EVENT_MS);
      const replaced = (): boolean =>
        history.all('child-started').some((started) => started.generation === generation && started.atMs >= atMs);
      return unprovoked && mattered() && replaced();
    });
    return (
      death &&
      `${death.name} (pid ${death.pid}) ended while it was serving, and another process took its place. ${requestsWere(dropped.length)} dropped.`
    );
  },
};
