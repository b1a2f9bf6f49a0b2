import { flag, positiveDuration, signal } from '../../../core/config/scalars.js';
import { mapDefined, ms } from '../../../core/primitives/amounts.js';
import type { Signal } from '../../../core/primitives/signals.js';
import { waitAtMost } from '../../../core/world/wait-at-most.js';
import type { RunContext } from '../../load/run-context.js';
import type { StopPolicy } from '../../supervisor/policy.js';
import type { Replica } from '../../supervisor/replica-set.js';
import { longestStopMs } from '../../supervisor/stop.js';
import { type Done, type FaultType, NO_PROCESS } from '../fault-type.js';
import { killWhenIdle } from '../shared/kill-when-idle.js';
import { forKey, targetKey } from '../shared/send-signal.js';
import { stopWhileFrozen } from '../shared/stop-while-frozen.js';

const keys = {
  target: targetKey,
  signal: signal.optional(),
  patience: positiveDuration
    .optional()
    .describe('Cut the grace short once the worker has had no listener and no connection for this long.'),
  whileFrozen: flag
    .optional()
    .describe('Freeze the worker while it works on a request that holdBack kept open, send the signal, and thaw it.'),
};

interface Stop {
  readonly stop: StopPolicy;
  /** The fault's own signal, which is sent even to a replica that has another. */
  readonly signal?: Signal;
  readonly patienceMs?: number;
  readonly whileFrozen?: boolean;
}

function stopFault(
  signalReason: 'stop' | 'replace',
  carryOut: (policy: StopPolicy, replica: Replica, context: RunContext, done: Done) => void,
): FaultType<typeof keys, Stop> {
  return {
    keys,
    signalReason,
    endsWorker: () => true,
    plan: ({ signal, target, patience, whileFrozen }, { stop }) => ({
      signal,
      whileFrozen,
      patienceMs: mapDefined(patience, ms),
      stop: { ...stop, signal: signal ?? stop.signal, target: target ?? stop.target },
    }),
    inject({ stop, signal, patienceMs, whileFrozen }, replica, context, done) {
      if (!replica) return done(NO_PROCESS);
      const outgoing = replica.supervisor.current;
      const begin = (): void => {
        killWhenIdle(replica, context.tracker, patienceMs);
        outgoing.when(() => outgoing.pastGrace, done);
        carryOut({ ...stop, signal: signal ?? replica.stopSignal ?? stop.signal }, replica, context, done);
      };
      if (whileFrozen) stopWhileFrozen(replica, begin);
      else begin();
    },
    maxDurationMs: ({ stop }, { worker }) => longestStopMs(stop) + worker.ready.timeoutMs,
  };
}

const forGood = stopFault('stop', (policy, { supervisor }, _, done) => {
  const failure = supervisor.down ? NO_PROCESS : null;
  supervisor.stop(policy, () => done(failure));
});

const stopKeys = { ...keys, for: forKey };

/** With `forMs`, a service is started again that long after its exit. */
export const stop: FaultType<typeof stopKeys, Stop & { readonly forMs?: number }> = {
  ...forGood,
  keys: stopKeys,
  plan: (settings, given) => ({ ...forGood.plan(settings, given), forMs: mapDefined(settings.for, ms) }),
  inject(planned, replica, context, done, aim) {
    const [{ forMs }, { service }] = [planned, aim];
    const startLater: Done = (failure) =>
      failure || forMs === undefined || service === undefined
        ? done(failure)
        : context.services.startAfter(service, forMs, planned.stop, done);
    forGood.inject(planned, replica, context, startLater, aim);
  },
  maxDurationMs: (planned, plan) => (planned.forMs ?? 0) + (forGood.maxDurationMs?.(planned, plan) ?? 0),
};

/** A replace completes when the successor is ready, has exited, or has used up `worker.ready.timeout`. */
export const replace: FaultType<typeof keys, Stop> = stopFault(
  'replace',
  (policy, { supervisor }, { world, plan }, done) =>
    supervisor.replace(policy, (successor) => {
      if (!successor) return done();
      waitAtMost(world.clock, plan.worker.ready.timeoutMs, successor, () => successor.state !== 'starting', done);
    }),
);
