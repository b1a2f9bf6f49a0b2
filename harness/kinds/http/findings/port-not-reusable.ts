import { BIND_ERROR } from '../../../core/history/bind-error.js';
import { describeExit, failedToStart } from '../../../core/history/generation.js';
import { pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { finalSurvey, nameProcesses, orphans } from '../../shared/process/findings/shared/surveys.js';
import { daemonAdvice } from '../../shared/process/notices.js';
import { startWasContended } from './shared/first-start.js';

export const portNotReusable: ProcessRule = {
  severity: 'error',
  title: "The worker's replacement cannot bind the port",
  cause:
    'A leftover process holds the port, or closed connections linger in TIME_WAIT and the socket lacks SO_REUSEADDR.',
  fix: 'Set SO_REUSEADDR before binding, and leave no process behind that has inherited the socket.',
  detail:
    'Found when a start fails while an orphan holds the port, or while connections linger on it and the output names a bind ' +
    'error or says nothing. TIME_WAIT lasts a minute on Linux, and follows only real traffic.',
  fixIn: {
    Python: 'Use socket.create_server(), or set allow_reuse_address = True on a socketserver.',
    Node: 'Node sets SO_REUSEADDR itself, so look for an orphan.',
    Go: 'Go sets SO_REUSEADDR itself, so look for an orphan.',
  },
  timingIndependent: true,
  hides: { 'crash-loop': 'symptom', 'restart-storm': 'symptom' },

  adviceFor(evidence) {
    if (daemonAdvice(evidence.history))
      return {
        cause: 'The worker went into the background, and still holds the port.',
        fix: 'Run it in the foreground.',
      };
    return orphans(evidence).some(({ listening }) => listening)
      ? {
          cause: 'A child of the earlier worker inherited the socket, and outlived its parent.',
          fix: 'End each child with its parent, or have the supervisor kill what is left (supervisor.survivors: kill).',
        }
      : {
          cause:
            'No process of the worker holds the port. Probably the socket lacks SO_REUSEADDR, so closed connections block it.',
          fix: 'Set SO_REUSEADDR before binding.',
        };
  },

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
    if (timeWait === 0 || !generation?.exit || startWasContended(history)) return undefined;
    const output = history.all('logged').filter((each) => each.generation === generation.number);
    const named = output.some(({ line }) => BIND_ERROR.test(line));
    if (!named && (output.length > 0 || generation.number === 1)) return undefined;
    const said = named ? 'Its output says that the address is in use.' : 'The worker gave no reason.';
    return `The new process ${describeExit(generation.exit)} before listening, with ${pluralise(timeWait, 'closed connection')} still in TIME_WAIT on the port. ${said}`;
  },
};
