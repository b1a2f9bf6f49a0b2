import { actionKind } from '../experiment/actions.js';
import type { Fault } from '../experiment/experiment.js';
import type { Rig } from '../load/rig.js';
import { arm } from './triggers.js';

/** How faults keep the run open. */
export interface RunLength {
  readonly loadSettled: boolean;
  /** The run does not end before the returned function is called. */
  hold(): () => void;
}

export function injectFault(rig: Rig, fault: Fault, index: number, run: RunLength): void {
  const { clock, journal } = rig.world;
  const { everyMs = 0, times } = fault.repeat ?? { times: 1 };

  const actAt = (atMs: number, round: number): void => {
    // A fault that repeats without a count ends with the load, so it must not keep the run open between rounds.
    const owed = round <= (times ?? 1) ? run.hold() : undefined;
    clock.at(atMs, () => {
      if (!owed && run.loadSettled) return;
      const release = owed ?? run.hold();
      if (round !== times) actAt(atMs + everyMs, round + 1);
      journal.record({ type: 'fault-fired', atMs: clock.nowMs(), fault: index, do: fault.action.do });
      let completed = false;
      actionKind(fault.action.do).act(fault.action, rig.fleet.live[fault.replica - 1], rig, (why) => {
        // An action may wait for several things, of which the first counts.
        if (completed) return;
        completed = true;
        if (why) journal.record({ type: 'fault-failed', atMs: clock.nowMs(), fault: index, why });
        release();
      });
    });
  };

  arm(rig, fault.trigger, () => actAt(clock.nowMs() + fault.afterMs, 1));
}
