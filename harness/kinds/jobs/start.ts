import { problemAt } from '../../config/problems.js';
import type { Experiment } from '../../experiment/experiment.js';
import { injectFault } from '../../faults/inject.js';
import type { Ending } from '../../history/events.js';
import { PhaseStarts } from '../../load/phase-starts.js';
import { RequestTracker } from '../../load/request-tracker.js';
import type { RunContext } from '../../load/run-context.js';
import { describeProblem } from '../../primitives/bad-input.js';
import type { KeyPath } from '../../primitives/key-path.js';
import { startServices } from '../../services/start.js';
import { ReplicaSet } from '../../supervisor/replica-set.js';
import { recordSurvey } from '../../world/survey.js';
import type { HelperWorld } from '../../world/world.js';
import { deadlineMs } from '../shared/process/deadline.js';
import { readInspection } from './inspection.js';
import { JobsRunEnd } from './run-end.js';

/** Services, workers, items, faults, and at the end a look at the system's own view. */
export function startJobs(world: HelperWorld, plan: Experiment<'jobs'>): void {
  const { clock, journal, processes, helpers } = world;
  const end = (ending: Ending): void =>
    recordSurvey(world, 'end', () => journal.record({ type: 'ended', atMs: clock.nowMs(), ...ending }));
  const refuse = (path: KeyPath, message: string): void =>
    end({ reason: 'bad-input', detail: describeProblem(problemAt(plan, path, message)) });

  const expectedMetrics = Object.keys(plan.settings.expect?.inspected ?? {});
  const runEnd = new JobsRunEnd(world, plan, () => {
    if (!plan.inspect) end({ reason: 'complete' });
    else {
      helpers.runForOutput(plan.inspect, (answer) => {
        const view = readInspection(answer, world.masks, expectedMetrics);
        if (typeof view === 'string') return refuse(['inspect'], view);
        journal.record({ type: 'inspected', atMs: clock.nowMs(), ...view });
        return end({ reason: 'complete' });
      });
    }
  });

  const beginWork = (): void => journal.record({ type: 'phase-began', atMs: clock.nowMs(), phase: 0 });
  const enqueue = (done?: () => void): void =>
    processes.run(plan.enqueue.command, 0, (failure) => {
      if (failure) return refuse(['enqueue'], `${failure}. Mend it; the log has what it said.`);
      journal.record({ type: 'enqueued', atMs: clock.nowMs() });
      return done?.();
    });

  const startWorkers = (whenReady: () => void): void => {
    const context: RunContext = {
      world,
      plan,
      replicaSet: new ReplicaSet(world, plan),
      tracker: new RequestTracker(world),
    };
    for (const [index, fault] of plan.faults.entries()) injectFault(context, fault, index, runEnd);
    new PhaseStarts(context).await({ on: 'ready', afterMs: 0 }, 0, (start) =>
      typeof start === 'number' ? whenReady() : end({ reason: 'never-ready' }),
    );
  };

  startServices(
    world,
    plan,
    ({ name }, why) => refuse(['services', name], why),
    () => {
      if (plan.enqueue.beforeWorkers) enqueue(() => startWorkers(beginWork));
      else {
        startWorkers(() => {
          beginWork();
          enqueue();
        });
      }
    },
  );

  const startsMs = (plan.services.length + 2) * plan.worker.ready.timeoutMs;
  clock.after(startsMs + plan.allowedMs + deadlineMs(plan), () =>
    journal.record({ type: 'ended', atMs: clock.nowMs(), reason: 'deadline' }),
  );
}
