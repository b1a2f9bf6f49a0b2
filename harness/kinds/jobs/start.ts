import type { YamlSource } from '../../core/config/yaml-source.js';
import { recordSurvey } from '../../core/world/survey.js';
import type { World } from '../../core/world/world.js';
import { Invariants } from '../../engine/audit/invariants/try-invariants.js';
import { injectFault } from '../../engine/faults/inject.js';
import { stopLateServices } from '../../engine/faults/late-services.js';
import { PhaseStarts } from '../../engine/load/phase-starts.js';
import type { RunContext } from '../../engine/load/run-context.js';
import { deadlineMs } from '../shared/process/deadline.js';
import type { Prepared } from '../shared/process/start.js';
import { endAtDeadline, endRun, prepareRun, startWorkers } from '../shared/process/start.js';
import { recordEnd } from '../shared/record-end.js';
import { inspect } from './inspection.js';
import type { JobsPlan } from './plan.js';
import { JobsRunEnd } from './run-end.js';
import { watchRecovery } from './watch-recovery.js';

/** Starts the services, the workers, the faults and the enqueue command. Runs `inspect` and the invariants at the end. */
export function startJobs(world: World, plan: JobsPlan, source: Pick<YamlSource, 'placeOf'>): void {
  prepareRun(world, plan, source, (prepared) => startWork(prepared, plan));
  endAtDeadline(world, 2 * plan.worker.ready.timeoutMs + plan.allowedMs + deadlineMs(plan));
}

function startWork(prepared: Prepared, plan: JobsPlan): void {
  const { world, refuse } = prepared;
  const { clock, journal, processes } = world;
  const invariants = new Invariants(world, plan.invariants);
  // No run is over before its workers have been started.
  let context: RunContext;
  const compare = watchRecovery(world, plan);
  const complete = (): void =>
    invariants.tryAfterFaults(context, () => compare(context, () => recordEnd(world, { reason: 'complete' })));
  const runEnd = new JobsRunEnd(world, plan, () => {
    world.disk?.endWork();
    inspect(prepared, plan, () => recordSurvey(world, 'end', complete));
  });

  const beginWork = (): void => journal.record({ type: 'phase-began', atMs: clock.nowMs(), phase: 0 });
  const enqueue = (done?: () => void): void =>
    processes.run(plan.enqueue.command, 0, (failure) => {
      if (failure) return refuse(['enqueue'], `${failure}. Its output may say why.`);
      journal.record({ type: 'enqueued', atMs: clock.nowMs() });
      return done?.();
    });
  const startAndAwaitWorkers = (whenReady: () => void): void =>
    stopLateServices(prepared, plan.faults, () => {
      context = startWorkers(prepared, plan);
      for (const [index, fault] of plan.faults.entries()) injectFault(context, fault, index, runEnd);
      new PhaseStarts(context).await({ on: 'ready', afterMs: 0 }, 0, (start) =>
        typeof start === 'number' ? whenReady() : endRun(world, { reason: 'never-ready' }),
      );
    });

  if (plan.enqueue.beforeWorkers)
    invariants.tryBeforeLoad(prepared, () => enqueue(() => startAndAwaitWorkers(beginWork)));
  else {
    startAndAwaitWorkers(() =>
      invariants.tryBeforeLoad(context, () => {
        beginWork();
        if (plan.enqueue.afterMs === undefined) enqueue();
        else clock.after(plan.enqueue.afterMs, () => enqueue());
      }),
    );
  }
}
