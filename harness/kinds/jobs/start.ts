import { problemAt } from '../../config/problems.js';
import type { YamlSource } from '../../config/yaml-source.js';
import { injectFault } from '../../faults/inject.js';
import type { Ending } from '../../history/events.js';
import { PhaseStarts } from '../../load/phase-starts.js';
import { describeProblem } from '../../primitives/bad-input.js';
import type { KeyPath } from '../../primitives/key-path.js';
import { startServices } from '../../services/start.js';
import type { World } from '../../world/world.js';
import { deadlineMs } from '../shared/process/deadline.js';
import { endAtDeadline, endRun, startWorkers } from '../shared/process/start.js';
import { readInspection } from './inspection.js';
import type { JobsPlan } from './plan.js';
import { JobsRunEnd } from './run-end.js';

/** Starts the services, the workers, the faults and the enqueue command. Runs `inspect` at the end. */
export function startJobs(world: World, plan: JobsPlan, source: Pick<YamlSource, 'placeOf'>): void {
  const { clock, journal, processes } = world;
  const end = (ending: Ending): void => endRun(world, ending);
  const endAsBadInput = (path: KeyPath, message: string): void =>
    end({ reason: 'bad-input', detail: describeProblem(problemAt(source, path, message)) });

  const runEnd = new JobsRunEnd(world, plan, () => {
    if (!plan.inspect) end({ reason: 'complete' });
    else {
      processes.runForOutput(plan.inspect, (answer) => {
        const view = readInspection(answer, world.masks, plan.expectedMetrics);
        if (typeof view === 'string') return endAsBadInput(['inspect'], view);
        journal.record({ type: 'inspected', atMs: clock.nowMs(), ...view });
        return end({ reason: 'complete' });
      });
    }
  });

  const beginWork = (): void => journal.record({ type: 'phase-began', atMs: clock.nowMs(), phase: 0 });
  const enqueue = (done?: () => void): void =>
    processes.run(plan.enqueue.command, 0, (failure) => {
      if (failure) return endAsBadInput(['enqueue'], `${failure}. Mend it; the log has what it said.`);
      journal.record({ type: 'enqueued', atMs: clock.nowMs() });
      return done?.();
    });

  const startAndAwaitWorkers = (whenReady: () => void): void => {
    const context = startWorkers(world, plan);
    for (const [index, fault] of plan.faults.entries()) injectFault(context, fault, index, runEnd);
    new PhaseStarts(context).await({ on: 'ready', afterMs: 0 }, 0, (start) =>
      typeof start === 'number' ? whenReady() : end({ reason: 'never-ready' }),
    );
  };

  startServices(
    world,
    plan,
    ({ name }, why) => endAsBadInput(['services', name], why),
    () => {
      if (plan.enqueue.beforeWorkers) enqueue(() => startAndAwaitWorkers(beginWork));
      else {
        startAndAwaitWorkers(() => {
          beginWork();
          enqueue();
        });
      }
    },
  );

  const startsMs = (plan.services.length + 2) * plan.worker.ready.timeoutMs;
  endAtDeadline(world, startsMs + plan.allowedMs + deadlineMs(plan));
}
