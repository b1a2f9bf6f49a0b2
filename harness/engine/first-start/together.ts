/**
 * Two copies start at once. If one does not serve, two more starts tell a race from a rule that there be only one copy:
 * one beside the other copy, and one after that has gone.
 */

import type { CopyResult, CopyRound } from '../../core/history/events.js';
import { Waiters } from '../../core/primitives/waiters.js';
import { recordNow } from '../../core/world/record-now.js';
import { waitAtMost } from '../../core/world/wait-at-most.js';
import type { RunContext } from '../load/run-context.js';
import type { Replica } from '../supervisor/replica-set.js';
import { keepInLockstep } from './lockstep.js';
import { whenServedOrExited } from './serving.js';

/** One generation, on its way to serving. */
interface Copy {
  readonly replica: Replica;
  readonly generation: number;
  result: CopyResult;
}

export function startTogether(context: RunContext, patienceMs: number, done: (serves: boolean) => void): void {
  const { world, plan, replicaSet } = context;
  const { timeoutMs } = plan.worker.ready;
  const changes = new Waiters();

  const stop = ({ supervisor }: Replica, then = (): void => {}): void => supervisor.stop(plan.supervisor.stop, then);
  const follow = (replica: Replica): Copy => {
    const copy: Copy = { replica, generation: replica.supervisor.current.number, result: 'waiting' };
    whenServedOrExited(replica, plan, (result) => {
      copy.result = result;
      // The restart policy must not start it again out of turn.
      if (result === 'exited') stop(replica);
      changes.notifyWaiters();
    });
    return copy;
  };
  const awaitChange = (waitMs: number, holds: () => boolean, then: () => void): void =>
    waitAtMost(world.clock, waitMs, changes, holds, () => world.clock.after(0, then));
  const record = ({ generation, result }: Copy, round: CopyRound): void =>
    recordNow(world, 'copy-tried', { generation, round, result });
  const awaitCopy = (copy: Copy, round: CopyRound, waitMs: number, then: (copy: Copy) => void): void =>
    awaitChange(
      waitMs,
      () => copy.result !== 'waiting',
      () => {
        record(copy, round);
        then(copy);
      },
    );
  const startAgain = ({ replica }: Copy, round: CopyRound, waitMs: number, then: (copy: Copy) => void): void =>
    replica.supervisor.replace(plan.supervisor.stop, () => awaitCopy(follow(replica), round, waitMs, then));

  const finish = ({ result }: Copy): void => done(result === 'served');
  const startAlone = (copy: Copy): void => startAgain(copy, 'alone', timeoutMs, finish);
  const takeOver = (from: Copy, copy: Copy): void =>
    stop(from.replica, () =>
      copy.result === 'exited'
        ? startAlone(copy)
        : awaitCopy(copy, 'alone', timeoutMs, () => (copy.result === 'exited' ? startAlone(copy) : finish(copy))),
    );

  keepInLockstep(world, patienceMs);
  const copies = replicaSet.all.map(follow);
  const settled = (): boolean => copies.every(({ result }) => result !== 'waiting');
  const serving = (): Copy | undefined => copies.find(({ result }) => result === 'served');
  const afterBoth = (): void => {
    for (const copy of copies) record(copy, 'together');
    const [winner, loser] = [serving(), copies.find(({ result }) => result !== 'served')];
    if (!winner || !loser) done(winner !== undefined);
    else if (loser.result === 'waiting') takeOver(winner, loser);
    else
      startAgain(loser, 'beside', patienceMs, (again) =>
        again.result === 'served' ? done(true) : takeOver(winner, again),
      );
  };
  awaitChange(
    timeoutMs,
    () => settled() || serving() !== undefined,
    () => awaitChange(patienceMs, settled, afterBoth),
  );
}
