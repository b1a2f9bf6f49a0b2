import { formatDuration } from '../../core/primitives/format.js';
import { logIn } from '../load/login/log-in.js';
import type { RunContext } from '../load/run-context.js';
import { isServing, type Replica } from '../supervisor/replica-set.js';

/** Waits for a serving worker, starts one if none will come by itself, and logs in to it. */
export type WithWorker = (failed: (why: string) => void, use: (replica: Replica) => void) => void;

const WORKER_POLL_MS = 20;

export function workerAccess(context: RunContext): WithWorker {
  let loggedInTo = 1;
  return (failed, use) =>
    whenServing(context, failed, (replica) => {
      const { number } = replica.supervisor.current;
      // A session that was kept in memory has gone with its worker.
      if (number === loggedInTo) return use(replica);
      const loggedIn = (): void => {
        loggedInTo = number;
        use(replica);
      };
      logIn(context, replica, loggedIn, (_, message) => failed(`its login failed: ${message.replace(/\.$/, '')}`));
    });
}

function whenServing(
  { world: { clock }, plan, replicaSet }: RunContext,
  failed: (why: string) => void,
  use: (replica: Replica) => void,
): void {
  const { timeoutMs } = plan.worker.ready;
  const giveUpMs = clock.nowMs() + timeoutMs;
  /** The generation in whose place one was started. */
  let replaced: number | undefined;
  const poll = (): void => {
    const serving = replicaSet.all.findLast(isServing);
    if (serving) {
      use(serving);
      return;
    }
    const allDown = replicaSet.live.every(({ supervisor }) => supervisor.down || supervisor.stopOrdered);
    if (clock.nowMs() >= giveUpMs) {
      failed(`no worker got ready to answer it within ${formatDuration(timeoutMs)}`);
      return;
    }
    const { supervisor } = replicaSet.live[0] ?? {};
    if (allDown && supervisor?.down && supervisor.current.number > (replaced ?? Infinity)) {
      failed('no worker got ready to answer it: the one that was started for that has exited');
      return;
    }
    if (allDown && replaced === undefined) {
      replaced = supervisor?.current.number;
      // What a stop has left behind may hold the port.
      supervisor?.current.signal('SIGKILL', 'tree', 'survivors');
      supervisor?.replace(plan.supervisor.stop, () => {});
    }
    clock.after(WORKER_POLL_MS, poll);
  };
  poll();
}
