import { TIME_STEP_MS } from '../../../core/history/events.js';
import type { Signal } from '../../../core/primitives/signals.js';
import type { Cancellable } from '../../../core/world/clock.js';
import { recordNow } from '../../../core/world/record-now.js';
import type { WorkerVersion } from '../../../core/world/spec.js';
import type { RunContext } from '../../load/run-context.js';
import type { StopPolicy } from '../../supervisor/policy.js';
import { isServing, type Replica } from '../../supervisor/replica-set.js';
import { atNextRequest } from './next-request.js';

export interface Rollout {
  readonly to: WorkerVersion;
  /** What stops the new replicas later, if not the supervisor's signal. */
  readonly stopSignal?: Signal;
  readonly stop: StopPolicy;
  /** Absent for a deploy that stops every old replica before it starts any new one. */
  readonly rolling?: { readonly surge: number; readonly unavailable: number };
  /** A new replica is available once it has been ready for this long. */
  readonly minReadyMs: number;
  /** The route whose next request the first stop waits for. Until then, the new replicas get no requests. */
  readonly stopDuring?: string;
}

/**
 * Replaces every replica. The rollout stalls if no replica is stopping and no new one becomes ready within
 * `worker.ready.timeout`. As in Kubernetes, a stalled rollout is not rolled back.
 */
export function rollOut(
  context: RunContext,
  { to, stopSignal, stop, rolling, minReadyMs, stopDuring }: Rollout,
  done: (failure?: string) => void,
): void {
  const { world, plan, replicaSet } = context;
  if (replicaSet.deploying) {
    done('another deploy was under way');
    return;
  }
  const { clock, journal } = world;
  const desired = plan.worker.replicas;
  const beganMs = clock.nowMs();
  const old = replicaSet.live;
  const added: Replica[] = [];
  const stopping = new Set<Replica>();
  const everReady = new Set<Replica>();
  let stallTimer: Cancellable | undefined;
  let ended = false;
  let awaitedRoute = stopDuring;
  let isWaiting = false;
  let failure: string | undefined;

  const remaining = (): Replica[] => old.filter(({ retired }) => !retired);
  const endStandby = (): void => {
    for (const replica of added) replica.onStandby = false;
  };

  const end = (stalled: boolean): void => {
    ended = true;
    replicaSet.deploying = false;
    stallTimer?.cancel();
    endStandby();
    for (const stopListening of listeners) stopListening();
    const started = added.map(({ number }) => number);
    recordNow(world, 'deploy-ended', { beganMs, stalled, started });
    done(failure);
  };
  const resetStallTimer = (): void => {
    stallTimer?.cancel();
    stallTimer = clock.after(plan.worker.ready.timeoutMs + minReadyMs, () => stopping.size === 0 && end(true));
  };
  const retire = (replica: Replica): void => {
    const { current } = replica.supervisor;
    const stopped = (): void => {
      if (!stopping.delete(replica) || ended) return;
      resetStallTimer();
      advanceSoon();
    };
    replica.retired = true;
    stopping.add(replica);
    current.when(() => current.pastGrace, stopped);
    replica.supervisor.stop({ ...stop, signal: replica.stopSignal ?? stop.signal }, stopped);
  };

  const retireDuring = (route: string): void => {
    isWaiting = true;
    stallTimer?.cancel();
    atNextRequest(context, route, remaining(), (replica) => {
      [isWaiting, awaitedRoute] = [false, undefined];
      endStandby();
      if (replica) retire(replica);
      else failure = `no request of ${route} came while its first stop waited`;
      resetStallTimer();
      advance();
    });
  };

  const isAvailable = (replica: Replica): boolean => {
    const { readySinceMs = Infinity } = replica.supervisor.current;
    return isServing(replica) && (old.includes(replica) || readySinceMs + minReadyMs <= clock.nowMs() + TIME_STEP_MS);
  };

  const advance = (): void => {
    if (ended || isWaiting) return;
    // Stop unready replicas first: that loses no capacity. As in Kubernetes, stopping ones do not count as surge.
    for (const replica of remaining().sort((a, b) => Number(isServing(a)) - Number(isServing(b)))) {
      const isSpare = !rolling || replicaSet.live.filter(isAvailable).length > desired - rolling.unavailable;
      if (isServing(replica) && !isSpare) continue;
      if (isServing(replica) && awaitedRoute !== undefined) {
        retireDuring(awaitedRoute);
        return;
      }
      retire(replica);
    }
    const hasRoom = (): boolean =>
      rolling ? added.length + remaining().length < desired + rolling.surge : stopping.size === 0;
    while (added.length < desired && hasRoom())
      added.push(Object.assign(replicaSet.add(to, stopSignal), { onStandby: awaitedRoute !== undefined }));

    const known = everReady.size;
    for (const replica of added.filter(isServing)) everReady.add(replica);
    if (everReady.size > known) resetStallTimer();
    if (remaining().length + stopping.size === 0 && added.filter(isAvailable).length === desired) end(false);
  };
  // Deferred, so that the replica's supervisor and the balancer handle the event first.
  const advanceSoon = (): unknown => clock.after(0, advance);
  const listeners = (['ready', 'ready-again'] as const).map((type) =>
    journal.on(type, () => {
      advanceSoon();
      if (minReadyMs > 0) clock.after(minReadyMs, advance);
    }),
  );

  replicaSet.deploying = true;
  resetStallTimer();
  advance();
}
