import { recordNow } from '../../core/world/record-now.js';
import type { Hold } from '../../core/world/steps.js';
import type { RunContext } from '../load/run-context.js';
import type { Replica } from '../supervisor/replica-set.js';
import type { FirstStart } from './schema.js';
import { whenServedOrExited } from './serving.js';

/** Calls `done` once the first generation has exited, of the kill or by itself. */
export function killAtStep(
  { world, plan }: RunContext,
  replica: Replica,
  { after, count }: Extract<FirstStart, { does: 'kill' }>,
  done: () => void,
): void {
  const generation = replica.supervisor.current;
  const kill = (step?: string, hold?: Hold): void => {
    if (!generation.isActive) hold?.release();
    else
      generation.signal('SIGKILL', 'tree', 'kill', ({ pids }) => {
        if (pids.length > 0) recordNow(world, 'start-killed', { generation: generation.number, step });
        hold?.abandon();
      });
  };

  let seen = 0;
  if (after === 'changes') world.journal.on('data-changed', ({ label }) => ++seen === count && kill(label));
  else
    world.journal.on(
      'step',
      ({ label }) => ++seen === count && world.steps?.hold('after', (hold) => kill(label, hold)),
    );
  whenServedOrExited(replica, plan, () => kill());
  world.clock.after(plan.worker.ready.timeoutMs, () => kill());
  generation.when(() => !generation.running, done);
}
