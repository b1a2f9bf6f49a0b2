import { describeExit, failedToStart } from '../../../../core/history/generation.js';
import { pluralise } from '../../../../core/primitives/format.js';
import type { ProcessRule } from '../evidence.js';
import { outageBehindFailedStart } from '../services/starts.js';

export const needsServiceAtStart: ProcessRule = {
  severity: 'warning',
  title: 'The worker exits if a service is not there when it starts',
  cause: 'The worker connects once as it starts, or only a few times, and exits if that fails.',
  fix: 'Try again until the service answers, and be unready meanwhile. Or make sure that the supervisor restarts the worker with a delay and no limit.',
  detail:
    "Found when a worker that is started during a service's outage exits by itself before it has served, unless a start fails with the " +
    'service there too. After a reboot, programs come up in any order, and a few quick exits use up the restart limit of systemd or supervisord.',
  fixIn: { Node: 'Put the first connect() or query in a loop that catches its error and waits.' },
  timingIndependent: true,
  detect({ history }) {
    if (history.services.size === 0) return undefined;
    const starts = history.generations.map((generation) => ({
      generation,
      outage: outageBehindFailedStart(generation, history),
    }));
    const failed = starts.filter(({ outage }) => outage);
    const { generation, outage } = failed[0] ?? {};
    const failsAnyway = starts.some((start) => !start.outage && failedToStart(start.generation));
    if (!generation?.exit || !outage || failsAnyway) return undefined;
    const often = failed.length > 1 ? `, ${pluralise(failed.length, 'time')}` : '';
    return `The worker was started while ${outage.service} was away, and ${describeExit(generation.exit)}${often}.`;
  },
};
