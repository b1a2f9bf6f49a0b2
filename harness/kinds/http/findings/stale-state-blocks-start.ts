import { describeExit, failedToStart } from '../../../core/history/generation.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { BIND_ERROR } from '../../shared/process/findings/shared/surveys.js';

const ABOUT_STATE = /\b(pid|lock|running|exists)|\.sock/i;

export const staleStateBlocksStart: ProcessRule = {
  severity: 'error',
  title: 'After a kill, the worker cannot start again',
  cause: 'The killed process left a pid file, a lock or a socket file, and the next one takes that for a running copy.',
  fix: 'Use a lock that ends with its process, such as flock, or check that the pid in the file is alive. Remove the leftover file before the next run.',
  detail:
    'Found when a worker that had served is killed, no process of it holds the port, and every later start fails. One ' +
    'out-of-memory kill then keeps the service down until somebody removes the file.',
  timingIndependent: true,
  hides: { 'crash-loop': 'coarser', 'restart-storm': 'coarser', 'port-not-reusable': 'coarser' },

  detect(evidence) {
    const { history } = evidence;
    const killed = history.generations.findLast(({ upMs }) => upMs !== undefined);
    if (killed?.exit?.signal !== 'SIGKILL' || killed.exit.survivors?.some(({ listening }) => listening))
      return undefined;
    const later = history.generations.filter(
      ({ replica, number }) => replica === killed.replica && number > killed.number,
    );
    const [first] = later;
    if (!first?.exit || !later.every((each) => !each.exit || failedToStart(each))) return undefined;
    const output = history
      .all('logged')
      .filter(({ generation, line }) => generation === first.number && line.trim() !== '');
    if (output.some(({ line }) => BIND_ERROR.test(line))) return undefined;
    const said = (output.findLast(({ line }) => ABOUT_STATE.test(line)) ?? output.at(-1))?.line.trim();
    return `The worker had served until SIGKILL. The next one ${describeExit(first.exit)} while starting${said ? `, and said: ${said.slice(0, 200)}` : ', with no output'}.`;
  },
};
