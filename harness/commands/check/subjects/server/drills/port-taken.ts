import { formatMs } from '../../../drill-settings.js';
import type { ServerDrill } from '../server-drill.js';
import { errorsOtherThan } from './shared/other-errors.js';
import { afterWarmUp, OUTCOMES, RESTART } from './shared/parts.js';

const CODES = ['alive-but-not-serving', 'stale-state-blocks-start'] as const;

export const portTaken: ServerDrill = {
  name: 'port-taken',
  group: 'start',
  description: 'A start while the port is held, which is then let go.',
  shows: ['alive-but-not-serving'],
  spec: (timings) => ({
    firstStart: { portTaken: formatMs(1000 + 2 * timings.listenMs) },
    supervisor: RESTART,
    load: [afterWarmUp(timings, { burst: 1 })],
    ignore: errorsOtherThan(...CODES),
    varies: OUTCOMES,
  }),
  findings: (all) => all.filter(({ code }) => CODES.some((each) => each === code)),
  notTried: (history) => [
    history.all('port-released')[0]?.after === 'time' &&
      !history.generations[0]?.exit &&
      'a port that is taken: the server gave no sign of having met it before it was let go',
  ],
  facts: ({ history }) => {
    const [{ exit, readyMs } = {}] = history.generations;
    if (exit) return ['it exited'];
    return readyMs !== undefined && history.all('port-released')[0]?.after === 'bind-error' ? ['it tried again'] : [];
  },
  omitsDowntime: true,
};
