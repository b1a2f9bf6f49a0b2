import type { ProcessInfo } from '../../../core/history/events.js';
import { signalFor, stopSignal } from '../../../core/history/generation.js';
import type { GenerationRecord } from '../../../core/history/history.js';
import { countRequests } from '../../../core/primitives/format.js';
import type { Signal } from '../../../core/primitives/signals.js';
import type { Evidence, ProcessRule } from '../../shared/process/evidence.js';
import { nameProcesses, orphans } from '../../shared/process/findings/shared/surveys.js';
import { stalledStops } from './shared/stalled-stops.js';
import { describeStop, lostAtStop, surveyOf, wasCut } from './shared/stop-evidence.js';

export const signalNotForwarded: ProcessRule = {
  severity: 'error',
  title: 'The stop signal goes to a wrapper, and the real server never gets it',
  cause:
    'A shell or a package manager stands between the supervisor and the server, and does not pass signals on, or exits before the server has drained.',
  fix: 'Start the server directly, or with exec, so that it is the process that gets the signal.',
  detail:
    'Found when a descendant holds the port, not the main process, and still does after the main process has exited or ' +
    'the grace has ended. Outside a container the orphan goes on answering, so the counts look perfect, and the next start ' +
    'finds the port taken. In a container it dies with the wrapper, in the middle of its requests.',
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
  explains: ['orphan-left', 'never-exits', 'port-not-reusable', 'crash-loop'],
  refines: ['in-flight-lost', 'unclean-exit'],
  countedIn: ['graceKills'],
  losses: ({ losses }) => losses.to('stop', 'tree-kill', 'grace-kill'),

  detect(evidence) {
    const { history } = evidence;
    const left = orphans(evidence);
    const stalled = new Map(stalledStops(evidence).map((stop) => [stop.generation, stop]));
    for (const generation of history.generations) {
      const signal = stopSignal(generation);
      const { processes = [] } = (signal && surveyOf(generation, history, 'signal', signal.atMs)) ?? {};
      const main = processes.find(({ pid }) => pid === generation.pid);
      if (!signal || main?.listening !== false) continue;
      const cutOff = lostAtStop(evidence, 'tree-kill').filter((loss) => loss.generation === generation).length;
      const server = processes.filter((each) => each.listening && each.generation === generation.number);
      const notAwaited =
        cutOff > 0 && server.length > 0
          ? `The main process, ${main.name}, ${describeStop({ generation, signal })}, and did not wait for its descendant ${nameProcesses(server)}. That was killed with it, with ${countRequests(cutOff)} unanswered.`
          : undefined;
      if (signal.target !== 'main') {
        if (notAwaited) return notAwaited;
        continue;
      }

      const holders = left.filter((each) => each.listening && each.generation === generation.number);
      if (holders.length > 0) {
        return `The main process, ${main.name}, ${describeStop({ generation, signal })}. Its descendant ${nameProcesses(holders)} went on listening.`;
      }
      const killed =
        signalFor(generation, 'survivors') && generation.exit?.survivors?.filter(({ listening }) => listening);
      if (killed?.[0]) {
        return `The main process, ${main.name}, ${describeStop({ generation, signal })}. Its descendant ${nameProcesses(killed)} was still listening, and was killed with it.`;
      }
      if (notAwaited) return notAwaited;
      const wrapper = wrapperWithNoHandler(processes, main, signal.signal);
      if (wrapper && killedWithPid1(generation, wrapper, evidence)) {
        return `PID 1, ${main.name}, ${describeStop({ generation, signal })}, which kills its whole namespace. Between it and the server stood ${wrapper.name}, with no handler for ${signal.signal}.`;
      }
      // A main process that was still starting at the signal holds the port itself by now, and is no wrapper.
      const listeners = stalled.get(generation)?.listeners ?? [];
      if (listeners.length > 0 && listeners.every(({ pid }) => pid !== generation.pid)) {
        return `${signal.signal} went to ${main.name}. Its descendant ${nameProcesses(listeners)} was still listening when the grace ended: it never got the signal, or ignores it.`;
      }
    }
    return undefined;
  },
};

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
function killedWithPid1(generation: GenerationRecord, wrapper: ProcessInfo, evidence: Evidence): boolean {
  const { exit } = generation;
  if (!exit || signalFor(generation, 'grace')) return false;
  const { processes = [] } = surveyOf(generation, evidence.history, 'stopping', exit.atMs) ?? {};
  const wasOrphaned = processes.some(({ listening }) => listening) && processes.every(({ pid }) => pid !== wrapper.pid);
  return (
    wasOrphaned || lostAtStop(evidence).find((loss) => loss.generation === generation && wasCut(loss)) !== undefined
  );
}
