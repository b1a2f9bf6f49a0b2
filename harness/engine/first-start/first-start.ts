/** What is done to the worker's first start. The load follows once a worker is ready. */

import { recordNow } from '../../core/world/record-now.js';
import type { StartHost, World } from '../../core/world/world.js';
import type { RunContext } from '../load/run-context.js';
import { isServing, type Replica } from '../supervisor/replica-set.js';
import { releaseOnceMet } from './hold-port.js';
import { killAtStep } from './kill.js';
import type { FirstStart } from './schema.js';
import { startTogether } from './together.js';

/** `launch` may spawn the workers. */
export function beforeFirstStart(world: World, plan: FirstStart | undefined, launch: () => void): void {
  const host = world.startHost;
  if (host && plan?.does === 'hold-port') {
    host.holdPort(() => {
      recordNow(world, 'port-held', {});
      launch();
    });
    return;
  }
  if (host && (plan?.does === 'watch' || plan?.does === 'kill')) watchUntilAnswered(world, host, plan.does === 'watch');
  launch();
}

/** `done` is told whether the load can begin. */
export function seeFirstStartThrough(
  context: RunContext,
  plan: FirstStart | undefined,
  done: (isReady: boolean) => void,
): void {
  const { world, replicaSet } = context;
  const replica = replicaSet.all[0] as Replica;
  const finish = (isReady: boolean): void => {
    if (!isReady) recordNow(world, 'start-failed', {});
    done(isReady);
  };
  const awaitReady = (): void => whenReadyOrDown(context, replica, finish);
  if (plan?.does === 'kill') killAtStep(context, replica, plan, awaitReady);
  else if (plan?.does === 'hold-port') releaseOnceMet(world, plan.longestMs, awaitReady);
  else if (plan?.does === 'together') startTogether(context, plan.patienceMs, finish);
  else done(true);
}

export function longestFirstStartMs(plan: FirstStart | undefined, readyMs: number, stopMs: number): number {
  if (plan?.does === 'together') return 3 * readyMs + 2 * plan.patienceMs + stopMs;
  if (plan?.does === 'hold-port') return plan.longestMs + readyMs;
  return plan?.does === 'kill' ? 2 * readyMs : 0;
}

function watchUntilAnswered(world: World, host: StartHost, surveys: boolean): void {
  const stopWatching = host.watchData();
  const stopListening = world.journal.on('answered', () => {
    stopListening();
    stopWatching();
    if (surveys) host.surveyState((elsewhere) => recordNow(world, 'state-surveyed', elsewhere));
  });
}

function whenReadyOrDown({ world, plan }: RunContext, replica: Replica, done: (isReady: boolean) => void): void {
  const finish = (): void => {
    timer.cancel();
    for (const stopListening of listeners) stopListening();
    done(isServing(replica));
  };
  const check = (): unknown => (isServing(replica) || replica.supervisor.down) && finish();
  const timer = world.clock.after(plan.worker.ready.timeoutMs, finish);
  const listeners = (['ready', 'exited'] as const).map((type) => world.journal.on(type, check));
  check();
}
