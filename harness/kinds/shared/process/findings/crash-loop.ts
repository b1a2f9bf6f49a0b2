import { describeExit, failedToStart } from '../../../../core/history/generation.js';
import { pluralise } from '../../../../core/primitives/format.js';
import type { ProcessRule } from '../evidence.js';
import { dyingChild } from '../never-ready.js';

export const crashLoop: ProcessRule = {
  severity: 'error',
  title: 'The worker keeps dying before it is ready',
  cause: 'Something that it needs at start is wrong or missing: a setting, a file, a service. Its output may say what.',
  fix: 'Make the start succeed. If a wrapper restarts it, let the wrapper exit instead, so that the supervisor sees the failure.',
  detail:
    'Found when the last two or more generations exit before they serve, or when a descendant keeps dying and being started ' +
    'again behind a main process that stays up. The second kind is the worse: to a supervisor it looks like one slow start.',
  fixIn: {
    'Shell wrappers': 'Replace `while :; do server; done` with `exec server`, and do not discard its standard error.',
  },
  timingIndependent: true,
  hides: { 'fails-without-fault': 'symptom', 'worker-replaced': 'symptom' },

  adviceFor: ({ history }) =>
    history.generations.some(({ pid1, exit }) => pid1 && exit?.code === 0)
      ? {
          cause: 'It may go into the background. When PID 1 exits, every other process of its namespace is killed.',
          fix: 'Run it in the foreground (for nginx, with "daemon off;").',
        }
      : undefined,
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
