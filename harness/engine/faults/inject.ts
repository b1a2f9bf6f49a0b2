import type { Survey } from '../../core/history/events.js';
import { recordNow } from '../../core/world/record-now.js';
import type { HeldStep } from '../../core/world/steps.js';
import { offerSurvey } from '../../core/world/survey.js';
import type { World } from '../../core/world/world.js';
import type { RunContext } from '../load/run-context.js';
import { onAnySignal } from '../services/signals.js';
import type { Fault } from './plan.js';
import { faultType } from './registry.js';
import { onTrigger } from './triggers.js';

/** How faults keep the run open. */
export interface RunEnd {
  readonly loadSettled: boolean;
  /** The run's work is over, though an audit may follow. */
  readonly ended: boolean;
  /** The run does not end before the returned function is called. */
  keepOpen(): () => void;
}

export function injectFault(context: RunContext, fault: Fault, index: number, run: RunEnd): void {
  const { world } = context;
  const { clock } = world;
  const { service } = fault;
  const lingerMs = fault.trigger.on === 'step' ? fault.trigger.lingerMs : undefined;
  const { everyMs = 0, times } = fault.repeat ?? { times: 1 };

  const injectAt = (atMs: number, round: number, survey?: Survey, held?: HeldStep): void => {
    // A fault that repeats without a count ends with the load, so it must not keep the run open between rounds.
    const earlyHold = round <= (times ?? 1) ? run.keepOpen() : undefined;
    clock.at(atMs, () => {
      if (run.ended || (!earlyHold && run.loadSettled)) return;
      const release = earlyHold ?? run.keepOpen();
      if (round !== times) injectAt(atMs + everyMs, round + 1);
      recordNow(world, 'fault-fired', { fault: index, do: fault.action.do, service });
      const target =
        service === undefined ? context.replicaSet.live[fault.replica - 1] : context.services.named(service);
      // A second survey would delay the signal, by 100 ms on a busy machine.
      if (target && service === undefined && context.plan.replicasStarted === 1) offerSurvey(target.world, survey);
      const type = faultType(fault.action.do);
      const letGo = held && !type.endsHold ? releaseAtSignal(world, held, lingerMs) : undefined;
      let completed = false;
      const complete = (why?: string | null): void => {
        // A fault may pass `done` to several waits. Only the first call counts.
        if (completed) return;
        completed = true;
        context.faults.underWay--;
        letGo?.();
        if (why) recordNow(world, 'fault-failed', { fault: index, why });
        release();
      };
      context.faults.underWay++;
      type.inject(fault.action, target, context, complete, { service, held });
      if (target) offerSurvey(target.world, undefined);
    });
  };

  onTrigger(context, fault.trigger, (survey, held) =>
    injectAt(clock.nowMs() + fault.afterMs, 1, fault.afterMs === 0 ? survey : undefined, held),
  );
}

/** Returns a function that releases the step, unless a signal has done so. */
function releaseAtSignal(world: World, held: HeldStep, lingerMs: number | undefined): () => void {
  let released = false;
  const release = (): void => {
    if (!released) held.release();
    released = true;
  };
  onAnySignal(world, lingerMs ? () => world.clock.after(lingerMs, release) : release);
  return release;
}
