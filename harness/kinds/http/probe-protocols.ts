import type { EventFields } from '../../core/history/events.js';
import { fixtureOf } from '../../engine/launchers/fixture/launcher.js';
import type { RunContext } from '../../engine/load/run-context.js';
import type { Refuse } from '../../engine/services/service-set.js';
import { mismatchIn } from '../shared/process/protocol-mismatch.js';

/** If a listening worker has answered nothing, records which protocols it speaks. Then calls `done`. */
export function probeProtocols(
  { world, plan, tracker, replicaSet }: RunContext,
  done: (seen?: EventFields['protocol-probed']) => void,
): void {
  const { journal, clock } = world;
  const generation = replicaSet.all[0]?.supervisor.current;
  const isSuspect =
    tracker.answered === 0 &&
    !fixtureOf(plan.worker.program) &&
    generation?.hasListened &&
    generation.isActive &&
    generation.frozen.length === 0;
  if (!isSuspect || !world.probeProtocols) {
    done();
    return;
  }
  journal.record({ type: 'protocol-probe-began', atMs: clock.nowMs() });
  world.probeProtocols((seen) => {
    journal.record({ type: 'protocol-probed', atMs: clock.nowMs(), ...seen });
    done(seen);
  });
}

/** A login, or an invariant's route, is the first to meet a wrong protocol, so its refusal says so. */
export function refusingWithProtocol(context: RunContext): Refuse {
  return (path, message) => {
    const isRequest = path[0] === 'login' ? !path.includes('keep') : path[0] === 'invariants' && path[2] === 'http';
    if (!isRequest) return context.refuse(path, message);
    probeProtocols(context, (seen) => {
      const mismatch = seen && mismatchIn(seen, context.plan.worker.protocol);
      context.refuse(path, mismatch ? `${mismatch.cause} ${mismatch.fix}` : message);
    });
  };
}
