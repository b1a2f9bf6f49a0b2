import { given, ms } from '../../experiment/amounts.js';
import type { StopPolicy } from '../../experiment/experiment.js';
import { period, signal } from '../../experiment/schema/values.js';
import type { Rig } from '../../load/rig.js';
import type { Replica } from '../../supervisor/fleet.js';
import { longestStopMs } from '../../supervisor/stop.js';
import { type ActionKind, type Done, NO_PROCESS } from '../action.js';
import { limitPatience } from '../patience.js';
import { targetKey } from '../strike.js';

const keys = {
  target: targetKey,
  signal: signal.optional(),
  patience: period
    .optional()
    .describe('Cut the grace short once the worker has had no listener and no connection for this long.'),
};

interface Stop {
  readonly stop: StopPolicy;
  readonly patienceMs?: number;
}

function stopping(
  carryOut: (policy: StopPolicy, replica: Replica, rig: Rig, done: Done) => void,
): ActionKind<typeof keys, Stop> {
  return {
    keys,
    plan: ({ signal, target, patience }, { stop }) => ({
      patienceMs: given(patience, ms),
      stop: { ...stop, signal: signal ?? stop.signal, target: target ?? stop.target },
    }),
    act({ stop, patienceMs }, replica, rig, done) {
      if (!replica) return done(NO_PROCESS);
      const outgoing = replica.supervisor.current;
      limitPatience(replica, rig.traffic, patienceMs);
      outgoing.when(() => outgoing.overdue, done);
      carryOut(stop, replica, rig, done);
    },
    longestMs: ({ stop }, { worker }) => longestStopMs(stop) + worker.ready.timeoutMs,
  };
}

export const stop: ActionKind<typeof keys, Stop> = stopping((policy, { supervisor }, _, done) => {
  const failure = supervisor.down ? NO_PROCESS : null;
  supervisor.stop(policy, () => done(failure));
});

/** It has completed when the successor is ready, has exited, or has had its time. */
export const replace: ActionKind<typeof keys, Stop> = stopping((policy, { supervisor }, { world, plan }, done) =>
  supervisor.replace(policy, (successor) => {
    if (!successor) return done();
    world.clock.after(plan.worker.ready.timeoutMs, done);
    successor.when(() => successor.state !== 'starting', done);
  }),
);
