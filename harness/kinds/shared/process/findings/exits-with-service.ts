import { describeExit } from '../../../../core/history/generation.js';
import { formatDuration } from '../../../../core/primitives/format.js';
import type { ProcessRule } from '../evidence.js';
import { exitedByItself } from '../fell-to.js';
import { outageBehindExit } from '../service-blame.js';
import { outageBehindFailedStart } from '../services/starts.js';

export const exitsWithService: ProcessRule = {
  severity: 'warning',
  title: 'The worker exits when a service that it uses goes away',
  cause: 'An error on an idle connection has no handler, or the worker is built to exit and be restarted.',
  fix: 'Handle errors of idle connections, fail only the work at hand while the service is away, and connect again when it is back.',
  detail: "Found when a worker that had served exits by itself during a service's outage, or within a second of it.",
  fixIn: { Node: "Listen for 'error' on the pool or the client: an 'error' event with no listener ends the process." },
  timingIndependent: true,
  detect({ history }) {
    for (const generation of history.services.size > 0 ? history.generations : []) {
      const { exit, upMs } = generation;
      const outage =
        exit &&
        upMs !== undefined &&
        exitedByItself(generation, history) &&
        !outageBehindFailedStart(generation, history) &&
        outageBehindExit(exit, history);
      if (outage)
        return `The worker ${describeExit(exit)} by itself, ${formatDuration(exit.atMs - outage.fromMs)} after the outage of ${outage.service} began.`;
    }
    return undefined;
  },
};
