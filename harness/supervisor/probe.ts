import type { Cause, EventOf } from '../history/events.js';
import { sendWithTimeout } from '../world/send-with-timeout.js';
import type { World } from '../world/world.js';
import type { Generation } from './generation.js';
import type { ProbeTiming } from './policy.js';

export type ProbeResult = 'ok' | 'unsendable' | number | Cause;

export interface ProbeRequest {
  readonly http: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly timeoutMs: number;
}

/** Sends one GET. The result is `ok`, the failing status, the drop's cause, or `unsendable`. */
export function probe(world: World, request: ProbeRequest, done: (result: ProbeResult) => void): void {
  const { http: path, headers = {}, timeoutMs } = request;
  sendWithTimeout(world, { method: 'GET', path, headers, connections: 'fresh' }, timeoutMs, {
    ended: (end) => {
      if ('status' in end) done(end.status >= 200 && end.status < 400 ? 'ok' : end.status);
      else done('cause' in end ? end.cause : 'unsendable');
    },
  });
}

export interface ProbeSchedule extends ProbeRequest, ProbeTiming {
  readonly purpose: EventOf<'probe-failed'>['probe'];
  /** Unless the initial delay ends later. */
  readonly firstMs: number;
}

/**
 * Probes a generation at its interval while it is active, and records each failure. `probed` is told how many results in
 * a row were alike, and returns whether to go on.
 */
export function probeRepeatedly(
  world: World,
  generation: Generation,
  schedule: ProbeSchedule,
  probed: (ok: boolean, inARow: number) => boolean,
): void {
  const { clock, journal } = world;
  let [wasOk, inARow] = [false, 0];

  const goesOnAfter = (result: ProbeResult): boolean => {
    if (result === 'unsendable') return true;
    const ok = result === 'ok';
    [wasOk, inARow] = [ok, ok === wasOk ? inARow + 1 : 1];
    const atMs = clock.nowMs();
    if (!ok)
      journal.record({ type: 'probe-failed', atMs, generation: generation.number, probe: schedule.purpose, result });
    return probed(ok, inARow);
  };
  const probeAt = (dueMs: number): unknown =>
    clock.at(dueMs, () => {
      const done = (result: ProbeResult): void => {
        if (generation.isActive && goesOnAfter(result)) probeAt(Math.max(dueMs + schedule.intervalMs, clock.nowMs()));
      };
      // Until the worker's own socket is seen, the port may be somebody else's.
      if (!generation.hasListened) done('refused');
      else if (generation.isActive) probe(world, schedule, done);
    });
  probeAt(Math.max(schedule.firstMs, generation.spawnedMs + (schedule.initialDelayMs ?? 0)));
}
