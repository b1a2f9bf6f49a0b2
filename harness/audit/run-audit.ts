import { sum } from 'd3-array';
import type { StoredWrites } from '../history/events.js';
import { OUTCOMES } from '../history/request-table.js';
import { Excerpt } from '../load/excerpt.js';
import type { RunContext } from '../load/run-context.js';
import { idFinder } from '../load/write-ids.js';
import { formatDuration } from '../primitives/format.js';
import type { Replica } from '../supervisor/replica-set.js';
import type { World } from '../world/world.js';
import type { AuditPlan } from './schema.js';
import { readerOf } from './sources.js';

const LEAST_GAP_MS = 250;

/** One reading of what is stored. */
interface Reading {
  /** How often each write was found, by its number. */
  readonly times: Uint8ClampedArray;
  readonly output: string;
  readonly failure?: string;
  /** Answered writes that were not found. */
  readonly missing: number;
}

/**
 * Returns a function to call when the run's work is over, which records what is stored. It reads again after `within`, since
 * a write or its duplicate may land late, and goes on while answered writes keep landing.
 */
export function prepareAudit(context: RunContext, plan: AuditPlan): (done: () => void) => void {
  const { world, session, services } = context;
  const { journal, clock } = world;
  const read = readerOf(context, plan);
  const answered = trackAnswered(world);
  let latest: Excerpt | undefined;

  let readyMs = -Infinity;
  journal.on('ready', ({ atMs }) => {
    readyMs = atMs;
  });
  /** A worker that is being restarted may yet replay its journal, and gets `within` for that once it is ready. */
  const mayStillRecover = (beganMs: number): boolean => {
    const isRestarting = ({ supervisor: { down, stopOrdered, current } }: Replica): boolean =>
      !down && !stopOrdered && current.state !== 'ready';
    const isInTime = clock.nowMs() < beganMs + context.plan.worker.ready.timeoutMs;
    return isInTime && (context.replicaSet.live.some(isRestarting) || clock.nowMs() < readyMs + plan.withinMs);
  };

  const readOnce = (done: (reading: Reading) => void): void => {
    const times = new Uint8ClampedArray(session.writes + 1);
    const excerpt = new Excerpt();
    latest = excerpt;
    const find = idFinder(world.runId, (write) => {
      times[write] = (times[write] ?? 0) + 1;
    });
    const onText = (piece: string): void => {
      excerpt.add(piece);
      find(piece);
    };
    services.revive(() =>
      read(onText, (failure) =>
        done({
          times,
          failure,
          output: excerpt.shown(world.masks),
          missing: sum(answered, (write) => Number(!times[write])),
        }),
      ),
    );
  };

  return (done) => {
    const beganMs = clock.nowMs();
    let previous: Reading | undefined;
    let finished = false;
    const finish = ({ times, output, failure }: Omit<Reading, 'missing'>): void => {
      if (finished) return;
      finished = true;
      journal.record({ type: 'audited', atMs: clock.nowMs(), stored: failure ? [] : runsOf(times), output, failure });
      done();
    };
    const readUntilSteady = (): void =>
      readOnce((reading) => {
        const { missing, failure } = reading;
        const isSteady = previous && missing >= previous.missing && !mayStillRecover(beganMs);
        if (previous && (failure !== undefined || missing === 0 || isSteady)) return finish(reading);
        clock.at(
          previous ? clock.nowMs() + Math.max(plan.withinMs, LEAST_GAP_MS) : beganMs + plan.withinMs,
          readUntilSteady,
        );
        previous = reading;
      });

    journal.record({ type: 'audit-began', atMs: beganMs, runId: world.runId });
    clock.after(plan.withinMs + plan.timeoutMs, () => {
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

/** The numbers of the writes that have been answered so far. */
function trackAnswered({ journal }: World): readonly number[] {
  const answered: number[] = [];
  const open: Record<number, number> = Object.create(null);
  journal.on('sent', ({ id, write }) => {
    if (write !== undefined) open[id] = write;
  });
  for (const type of OUTCOMES)
    journal.on(type, ({ id }) => {
      const write = open[id];
      delete open[id];
      if (write !== undefined && type === 'answered') answered.push(write);
    });
  return answered;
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
