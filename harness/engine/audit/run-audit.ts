import type { ControlWrite, StoredWrites } from '../../core/history/events.js';
import { formatDuration } from '../../core/primitives/format.js';
import { recordNow } from '../../core/world/record-now.js';
import { Excerpt } from '../load/excerpt.js';
import type { RunContext } from '../load/run-context.js';
import { isRestarting } from '../supervisor/replica-set.js';
import { tryControlWrites } from './control-writes.js';
import { firstDoubt, otherCauses } from './other-causes.js';
import { eachReader } from './read-each.js';
import { type Reading, readOnce, type TakeReading } from './reading.js';
import type { AuditPlan } from './schema.js';
import { SoughtWrites } from './sought-writes.js';
import { readerOf } from './sources.js';
import { type WithWorker, workerAccess } from './with-worker.js';

const LEAST_GAP_MS = 250;

/**
 * Returns a function to call when the run's work is over, which records what is stored. It reads again after `within`, since
 * a write or its duplicate may land late, and goes on while answered writes keep landing.
 */
export function prepareAudit(context: RunContext, plan: AuditPlan): (done: () => void) => void {
  const { world } = context;
  const { journal, clock } = world;
  const withWorker = workerAccess(context);
  const [sought, takeReading] = readingsOf(context, plan, withWorker);
  let latest: Excerpt | undefined;

  let hadFault = false;
  for (const type of ['fault-fired', 'exited'] as const)
    journal.on(type, () => {
      hadFault = true;
    });

  let readyMs = -Infinity;
  journal.on('ready', ({ atMs }) => {
    readyMs = atMs;
  });
  /** A worker that is being restarted may yet replay its journal, and gets `within` for that once it is ready. */
  const mayStillRecover = (beganMs: number): boolean => {
    const isInTime = clock.nowMs() < beganMs + context.plan.worker.ready.timeoutMs;
    return isInTime && (context.replicaSet.live.some(isRestarting) || clock.nowMs() < readyMs + plan.withinMs);
  };

  const readAgain = (done: (reading: Reading) => void): void => {
    latest = new Excerpt();
    takeReading(latest, done);
  };
  const gapMs = Math.max(plan.withinMs, LEAST_GAP_MS);

  return (done) => {
    const beganMs = clock.nowMs();
    let previous: Reading | undefined;
    /** Set while control writes are tried. */
    let steady: Reading | undefined;
    /** Why the missing writes may not be lost. */
    let doubt: string | undefined;
    let finished = false;
    const finish = (reading: Omit<Reading, 'missing'>, controls?: readonly ControlWrite[]): void => {
      if (finished) return;
      finished = true;
      const { times, output } = reading;
      const failure = reading.failure ?? sought.ambiguity ?? (sought.missingFrom(times) > 0 ? doubt : undefined);
      const stored = failure ? [] : runsOf(times);
      const readBack = (plan.source !== 'effects' && 'each' in plan.source) || undefined;
      const ofFlows = failure ? undefined : sought.report(times, world.masks);
      recordNow(world, 'audited', { stored, output, failure, controls, readBack, ...ofFlows });
      done();
    };
    const confirm = (reading: Reading): void => {
      const routes = sought.routesMissingFrom(reading.times);
      // The effects file lists everything. But only a control write shows that it names a write as the response does.
      if (plan.source === 'effects' && routes.every(({ write }) => write === undefined)) {
        finish(reading);
        return;
      }
      steady = reading;
      // A write that any reading finds is not lost.
      const readForControl = (then: (later: Reading) => void): void =>
        readAgain((later) => {
          if (later.failure === undefined && later.missing < (steady?.missing ?? 0)) steady = later;
          then(later);
        });
      const auditor = { context, withWorker, sought, landsWithinMs: gapMs, read: readForControl };
      const causes = otherCauses(auditor, plan, reading, hadFault);
      doubt = causes[0]?.doubt;
      tryControlWrites(auditor, routes, reading, (controls) =>
        firstDoubt(causes, controls, (left) => {
          doubt = left;
          finish(steady ?? reading, controls);
        }),
      );
    };
    const readUntilSteady = (): void =>
      readAgain((reading) => {
        const { missing, failure, passes } = reading;
        if (previous && !passes) {
          if (failure !== undefined || missing === 0) return finish(reading);
          if (previous.failure === undefined && missing >= previous.missing && !mayStillRecover(beganMs))
            return reading.pending ? finish({ ...reading, failure: reading.pending }) : confirm(reading);
        }
        clock.at(previous ? clock.nowMs() + gapMs : beganMs + plan.withinMs, readUntilSteady);
        previous = reading;
      });

    journal.record({ type: 'audit-began', atMs: beganMs, runId: world.runId });
    clock.after(plan.withinMs + plan.timeoutMs, () => {
      const known = steady ?? (previous?.passes ? previous : undefined);
      if (known) return finish(known);
      const what =
        previous && !previous.failure && previous.missing > 0 ? 'writes were still landing' : 'it had not finished';
      const failure = `${what} after ${formatDuration(plan.timeoutMs)}. If it is just slow, raise audit.timeout`;
      finish({
        times: new Uint8ClampedArray(),
        output: latest?.shown(world.masks) || (previous?.output ?? ''),
        failure,
      });
    });
    readUntilSteady();
  };
}

function readingsOf(
  context: RunContext,
  { source, timeoutMs }: AuditPlan,
  withWorker: WithWorker,
): [SoughtWrites, TakeReading] {
  if (source !== 'effects' && 'each' in source) {
    const sought = new SoughtWrites(context, source.each);
    return [sought, eachReader(context, source.each, sought, withWorker)];
  }
  const [sought, read] = [new SoughtWrites(context, undefined), readerOf(context, source, timeoutMs, withWorker)];
  return [sought, (excerpt, done) => readOnce(context, read, sought, excerpt, done)];
}

function runsOf(times: Uint8ClampedArray): StoredWrites[] {
  const runs: [number, number, number][] = [];
  times.forEach((count, write) => {
    const last = runs.at(-1);
    if (last?.[1] === write - 1 && last[2] === count) last[1] = write;
    else if (count > 0) runs.push([write, write, count]);
  });
  return runs;
}
