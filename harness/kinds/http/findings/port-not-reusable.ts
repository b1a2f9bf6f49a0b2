import { describeExit, failedToStart } from '../../../core/history/generation.js';
import { pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { BIND_ERROR, finalSurvey, nameProcesses, orphans } from '../../shared/process/findings/shared/surveys.js';
import { daemonAdvice } from '../../shared/process/notices.js';

export const portNotReusable: ProcessRule = {
  severity: 'error',
  title: "The worker's replacement cannot bind the port",
  cause:
    'A leftover process still holds it, or closed connections linger in TIME_WAIT and the socket lacks SO_REUSEADDR.',
  fix: 'Set SO_REUSEADDR before binding, and leave no process behind that has inherited the socket.',
  detail:
    'Found when a start fails while an orphan holds the port, or while connections linger on it and the output names a bind ' +
    'error or says nothing. TIME_WAIT lasts a minute on Linux, and follows only real traffic, so it seldom shows in ' +
    'development. An orphan may even answer the readiness probe; exitdrill does not count that.',
  fixIn: {
    Python: 'Use socket.create_server(), or set allow_reuse_address = True on a socketserver.',
    Node: 'Node sets SO_REUSEADDR itself, so look for an orphan.',
    Go: 'Go sets SO_REUSEADDR itself, so look for an orphan.',
  },
  timingIndependent: true,
  hides: { 'crash-loop': 'symptom', 'restart-storm': 'symptom' },

  adviceFor: ({ history }) =>
    daemonAdvice(history)
      ? { cause: 'The worker went into the background, and still holds the port.', fix: 'Run it in the foreground.' }
      : undefined,

  detect(evidence) {
    const { history } = evidence;
    const holders = orphans(evidence).filter(({ listening }) => listening);
    const blocked = history.generations.find(
      ({ number, listeningMs }) => listeningMs === undefined && number > (holders[0]?.generation ?? Infinity),
    );
    if (blocked && (blocked.exit || history.ending?.reason === 'never-ready')) {
      return `The replacement never listened: ${nameProcesses(holders)}, left by its predecessor, still held the port.`;
    }

    const timeWait = finalSurvey(history)?.timeWait ?? 0;
    const generation = history.generations.find(
      (each) => each.replica === 1 && failedToStart(each) && each.listeningMs === undefined,
    );
    if (timeWait === 0 || !generation?.exit) return undefined;
    const output = history.all('logged').filter((each) => each.generation === generation.number);
    const named = output.some(({ line }) => BIND_ERROR.test(line));
    if (!named && (output.length > 0 || generation.number === 1)) return undefined;
    const said = named
      ? 'Its output says that the address is in use.'
      : 'It gave no reason, so that is only the likely one.';
    return `The new process ${describeExit(generation.exit)} before listening, with ${pluralise(timeWait, 'closed connection')} still in TIME_WAIT on the port. ${said}`;
  },
};
