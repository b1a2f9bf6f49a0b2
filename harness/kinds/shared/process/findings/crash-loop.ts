import { describeExit, failedToStart } from '../../../../core/history/generation.js';
import type { History } from '../../../../core/history/history.js';
import { pluralise } from '../../../../core/primitives/format.js';
import type { ProcessRule } from '../evidence.js';
import { dyingChild } from '../never-ready.js';

export const crashLoop: ProcessRule = {
  severity: 'error',
  title: 'The worker keeps dying before it is ready',
  cause: "Unknown from outside. The worker's last lines may name a setting, a file, a service or an error in its code.",
  fix: 'Make the start succeed. If a wrapper restarts it, let the wrapper exit instead, so that the supervisor sees the failure.',
  detail:
    'Found when two or more starts in a row fail, or when a descendant keeps ending behind a main process that stays up, ' +
    'which to a supervisor looks like one slow start.',
  fixIn: {
    'Shell wrappers': 'Replace `while :; do server; done` with `exec server`, and do not discard its standard error.',
  },
  timingIndependent: true,
  hides: { 'fails-without-fault': 'symptom', 'worker-replaced': 'symptom' },

  adviceFor({ history }) {
    if (exitedAsPid1(history))
      return {
        cause:
          'The worker may go into the background. When PID 1 exits, every other process of its namespace is killed.',
        fix: 'Run it in the foreground (for nginx, with "daemon off;").',
      };
    return dyingChild(history)?.heldPort === false
      ? {
          cause:
            'Either that child is the server, which fails and is started again, or a start-up script runs it to wait for something that never comes.',
        }
      : undefined;
  },
  countedIn: ['gaveUp'],
  // Whoever allows the losses of one crash has not allowed a worker that served to stay down.
  losses: ({ history, losses }) =>
    history.generations.some(({ upMs }) => upMs !== undefined) ? losses.to() : losses.all,

  detect({ history }) {
    const child = dyingChild(history);
    if (child)
      return `The main process stayed up, while its child ${child.name} ended ${pluralise(child.deaths, 'time')} without ever answering.`;
    const failed = history.generations
      .slice(history.generations.findLastIndex(({ upMs }) => upMs !== undefined) + 1)
      .filter(failedToStart);
    const exit = failed.at(-1)?.exit;
    return exit && failed.length > 1
      ? `The worker ${describeExit(exit)} before it was ready, ${pluralise(failed.length, 'time')} in a row.`
      : undefined;
  },
};

export const exitedAsPid1 = ({ generations }: History): boolean =>
  generations.some(({ pid1, exit }) => pid1 && exit?.code === 0);
