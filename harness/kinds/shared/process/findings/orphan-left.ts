import { signalFor } from '../../../../core/history/generation.js';
import type { ProcessRule } from '../evidence.js';
import { nameProcesses, orphans } from './shared/surveys.js';

export const orphanLeft: ProcessRule = {
  severity: 'error',
  title: 'A descendant outlives the main process',
  cause: 'The worker starts a helper, and does not end it when it stops.',
  fix: 'Stop your children, and wait for them, before exiting. Or have the supervisor stop the whole tree.',
  detail:
    'Found when a descendant is still alive at the end of the run, over half a second after its main process exited. One ' +
    'that has left the process group, with setsid, escapes a group kill too. Each restart then leaks another.',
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
        cause: 'The main process was killed, and its children do not notice.',
        fix: 'Have each child exit when its parent has gone, by watching a pipe from it. Or have the supervisor kill what is left, as systemd and containers do (supervisor.survivors: kill, or --profile).',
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
