import { signalFor } from '../../../../core/history/generation.js';
import type { ProcessRule } from '../evidence.js';
import { nameProcesses, orphans } from './shared/surveys.js';

export const orphanLeft: ProcessRule = {
  severity: 'error',
  title: 'A descendant outlives the main process',
  cause: 'The main process exits without ending a child, or without waiting for it.',
  fix: 'Stop your children, and wait for them, before exiting. Or have the supervisor stop the whole tree.',
  detail:
    'Found when a descendant is still alive at the end of the run, over half a second after its main process exited. One ' +
    'that has left the process group, with setsid, escapes a group kill too. Each restart then leaks another. After a `kill` fault, only a warning.',
  fixIn: {
    Node: "Call child.kill() in the shutdown, and await the child's 'exit' event. Avoid detached: true.",
    Python: 'Call terminate() and wait() on each Popen, and avoid start_new_session=True.',
    Go: 'Start it with exec.CommandContext, cancel that context on the signal, and Wait.',
    Ruby: "Call Process.kill('TERM', pid) and Process.wait(pid) for each child, in at_exit.",
    Java: 'Call destroy() and waitFor() on each Process, in a shutdown hook.',
  },
  recipeIn: ['Shell wrappers'],
  timingIndependent: true,

  adviceFor(evidence) {
    const { history, plan } = evidence;
    const parent = history.generations[(orphans(evidence)[0]?.generation ?? 0) - 1];
    if (parent && signalFor(parent, 'kill'))
      return {
        severity: 'warning',
        cause: 'The main process was killed, so it could not stop its children, and they did not exit by themselves.',
        fix: 'Under systemd or in a container, nothing is needed: they kill what is left (supervisor.survivors: kill, or --profile). Elsewhere, have each child exit when a pipe from its parent closes.',
      };
    return plan.supervisor.stop.target === 'tree'
      ? { fix: 'Stop your children, and wait for them, before exiting.' }
      : undefined;
  },
  detect(evidence) {
    const left = orphans(evidence);
    const port = left.some(({ listening }) => listening) ? ', and kept the port' : '';
    return left[0] && `${nameProcesses(left)} outlived the main process${port}.`;
  },
};
