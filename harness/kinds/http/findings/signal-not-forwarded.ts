import type { ProcessInfo } from '../../../core/history/events.js';
import { signalFor } from '../../../core/history/generation.js';
import type { History } from '../../../core/history/history.js';
import { countRequests } from '../../../core/primitives/format.js';
import type { Signal } from '../../../core/primitives/signals.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { nameProcesses, orphans } from '../../shared/process/findings/shared/surveys.js';
import { surveysOf } from './shared/stop-surveys.js';
import { describeStop, type Stop, stopsIn } from './shared/stops.js';

export const signalNotForwarded: ProcessRule = {
  severity: 'error',
  title: 'The stop signal goes to a wrapper, which does not stop the server behind it',
  cause:
    'The main process, often a shell or a package manager, does not pass the signal on, or exits before the server has drained. Or the server ignores the signal.',
  fix: 'Start the server directly, or with exec, so that it is the process that gets the signal.',
  detail:
    'Found when a descendant holds the port, not the main process, and still does after the main process has exited or ' +
    'the grace has ended. Outside a container the orphan goes on answering, and the next start ' +
    'finds the port taken. In a container it dies with the wrapper.',
  fixIn: {
    'Shell wrappers':
      'Make the last line `exec your-server`. In a Dockerfile, use the list form, with no sh -c: CMD ["node", "server.js"].',
    Node: 'Run `node server.js` rather than `npm start`, or write the script as "start": "exec node server.js".',
    Python: 'A launcher should end in os.execvp(), not subprocess.run().',
    Go: 'Run the built binary. `go run` does not pass {signal} on to it.',
    'Next.js': 'Run `node_modules/.bin/next start` rather than `npm start`.',
    NestJS: 'Run `node dist/main.js` rather than `npm start` or `nest start`.',
    Ruby: 'A launcher should end in exec(), not system().',
    Java: 'Run `java -jar app.jar` rather than a Maven or Gradle task.',
  },
  needs: 'stop',
  timingIndependent: true,
  hides: {
    'orphan-left': 'symptom',
    'never-exits': 'symptom',
    'port-not-reusable': 'symptom',
    'crash-loop': 'symptom',
    'in-flight-lost': 'coarser',
    'unclean-exit': 'coarser',
  },
  countedIn: ['graceKills'],
  losses: ({ losses }) => losses.to('stop', 'tree-kill', 'grace-kill'),

  detect(evidence) {
    const left = orphans(evidence);
    return stopsIn(evidence)
      .map((stop) => describeUnforwarded(stop, left, evidence.history))
      .find(Boolean);
  },
};

function describeUnforwarded(stop: Stop, left: readonly ProcessInfo[], history: History): string | undefined {
  const { generation, signal, processes, lostWithTree, stall } = stop;
  const main = processes.find(({ pid }) => pid === generation.pid);
  if (main?.listening !== false) return undefined;
  const isServer = (each: ProcessInfo): boolean => Boolean(each.listening) && each.generation === generation.number;
  const [server, holders] = [processes.filter(isServer), left.filter(isServer)];
  const ended = `${main.name}, ${describeStop(stop)}`;
  const notAwaited =
    lostWithTree > 0 && server.length > 0
      ? `The main process, ${ended}, and did not wait for its descendant ${nameProcesses(server)}. That was killed with it, with ${countRequests(lostWithTree)} unanswered.`
      : undefined;
  if (signal.target !== 'main') return notAwaited;

  if (holders.length > 0)
    return `The main process, ${ended}. Its descendant ${nameProcesses(holders)} went on listening.`;
  const killed = signalFor(generation, 'survivors') && generation.exit?.survivors?.filter(({ listening }) => listening);
  if (killed?.[0])
    return `The main process, ${ended}. Its descendant ${nameProcesses(killed)} was still listening, and was killed with it.`;
  if (notAwaited) return notAwaited;
  const wrapper = wrapperWithNoHandler(processes, main, signal.signal);
  if (wrapper && killedWithPid1(stop, wrapper, history))
    return `PID 1, ${ended}, which kills its whole namespace. Between it and the server stood ${wrapper.name}, with no handler for ${signal.signal}.`;
  // A main process that was still starting at the signal holds the port itself by now, and is no wrapper.
  return stall?.heldBy === 'listener' && stall.listeners.every(({ pid }) => pid !== generation.pid)
    ? `${signal.signal} went to ${main.name}. Its descendant ${nameProcesses(stall.listeners)} was still listening when the grace ended: it never got the signal, or ignores it.`
    : undefined;
}

/** Nothing outlives a PID 1, so there is no orphan to find. But a parent with no handler cannot pass a signal on. */
function wrapperWithNoHandler(
  processes: readonly ProcessInfo[],
  main: ProcessInfo,
  signal: Signal,
): ProcessInfo | undefined {
  const parents = processes.flatMap(({ listening, parentPid }) => (listening ? [parentPid] : []));
  return processes.find(
    ({ pid, generation, handles }) =>
      generation === main.generation &&
      pid !== main.pid &&
      parents.includes(pid) &&
      handles?.includes(signal) === false,
  );
}

/** Requests were cut off, or the server was last seen still listening, with its parent gone. */
function killedWithPid1({ generation, ownExit, cutRequests }: Stop, wrapper: ProcessInfo, history: History): boolean {
  if (!ownExit) return false;
  // The very last survey may have caught the namespace as it was being killed.
  const wasOrphaned = surveysOf(generation, history, 'stopping', ownExit.atMs)
    .slice(-2)
    .some(
      ({ processes }) =>
        processes.some(({ listening }) => listening) && processes.every(({ pid }) => pid !== wrapper.pid),
    );
  return wasOrphaned || cutRequests;
}
