import type { EventOf } from '../../../core/history/events.js';
import { describeExit } from '../../../core/history/generation.js';
import { formatDuration } from '../../../core/primitives/format.js';
import { fixtureOf } from '../../../engine/launchers/fixture/launcher.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { firstFaultMs } from '../../shared/process/first-fault.js';
import { lossesBeforeFaults } from './shared/losses-before-faults.js';

export const abortCrashes: ProcessRule = {
  severity: 'error',
  title: 'A client that hangs up crashes the worker',
  cause: "Probably an unhandled error from the closed connection. The worker's last lines may show another.",
  fix: 'Handle errors on every request and response, and treat a closed connection as an ordinary end.',
  detail:
    'Found when, with no fault, the worker or the child that serves ends after a client has hung up. Any user who closes a ' +
    'tab can then end every open request.',
  fixIn: {
    Node: 'Catch errors of `for await (const chunk of req)` and of pipeline(): an unhandled rejection ends the process.',
    Python: 'Catch ConnectionError round reads and writes, and leave SIGPIPE ignored.',
  },
  timingIndependent: true,
  hides: { 'fails-without-fault': 'coarser', 'worker-replaced': 'coarser' },
  losses: lossesBeforeFaults,

  detect(evidence) {
    const { history } = evidence;
    const faultMs = firstFaultMs(history);
    const after = ({ atMs }: { readonly atMs: number }): string | undefined => {
      const hangUp = history.all('hung-up').findLast((each) => each.midway && each.atMs <= atMs);
      return hangUp && atMs < faultMs ? `${formatDuration(atMs - hangUp.atMs)} after a client had hung up` : undefined;
    };
    // The fixture crashes only when it is told to.
    for (const { exit, signals, upMs } of fixtureOf(evidence.plan.worker.program) ? [] : history.generations) {
      const when = exit && upMs !== undefined && signals.length === 0 && after(exit);
      if (when) return `The worker ${describeExit(exit)} ${when}.`;
    }
    // A server that forks for each request ends children all the time, so only a worker from before the load counts.
    const loadMs = history.all('phase-began')[0]?.atMs ?? 0;
    const starts = history.all('child-started');
    const wasWorker = ({ pid, name, atMs }: EventOf<'child-ended'>): boolean =>
      starts.some((each) => each.pid === pid && each.atMs < loadMs) &&
      starts.some((each) => each.name === name && each.atMs >= atMs);
    const child = history.all('child-ended').find((ended) => after(ended) && (ended.listening || wasWorker(ended)));
    return child && `${child.name} (pid ${child.pid}), which was serving, ended ${after(child)}.`;
  },
};
