import { recordNow } from '../../core/world/record-now.js';
import type { RunContext } from '../load/run-context.js';
import type { Fault } from './plan.js';
import { cutFor } from './shared/cut-for.js';

/**
 * Carries out the faults with `beforeStart`, and calls `launch` once their services are away. Such a service has run
 * already, so that `prepare` and `enqueue` could use it. Its time away counts from the launch.
 */
export function stopLateServices(
  prepared: Pick<RunContext, 'world' | 'services'>,
  faults: readonly Fault[],
  launch: () => void,
): void {
  const { world, services } = prepared;
  const late = faults.flatMap(({ trigger, action, service }, index) =>
    trigger.on === 'beforeStart' && service !== undefined ? { action, service, index } : [],
  );
  // A worker that makes no connection as it starts has not made the fault fail.
  const ignore = (): void => {};
  const stopFrom = (position: number): void => {
    const next = late[position];
    if (next) {
      const { action, service, index } = next;
      recordNow(world, 'fault-fired', { fault: index, do: action.do, service });
      if (action.do === 'stop') services.named(service)?.supervisor.stop(action.stop, () => stopFrom(position + 1));
      else stopFrom(position + 1);
      return;
    }
    for (const { service, action } of late) {
      if (action.do === 'stop') services.startAfter(service, action.forMs ?? 0, action.stop, ignore);
      if (action.do === 'cut') cutFor(prepared, service, action.forMs ?? 0, ignore);
    }
    launch();
  };
  stopFrom(0);
}
