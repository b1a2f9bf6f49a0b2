import type { EventOf, ProbeFailure } from '../../core/history/events.js';
import { isAccepted } from '../../core/history/status.js';
import { GRPC_HEALTH_CHECK, type ResponseReader } from '../../core/world/protocol.js';
import { recordNow } from '../../core/world/record-now.js';
import { sendWithTimeout } from '../../core/world/send-with-timeout.js';
import type { World } from '../../core/world/world.js';
import type { Generation } from './generation.js';
import type { ProbeTiming } from './policy.js';
import { afterRedirect, type Hop, REDIRECT_STATUSES } from './probe-redirect.js';

export type ProbeResult = 'ok' | 'unsendable' | ProbeFailure;

export interface ProbeRequest {
  readonly http: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly timeoutMs: number;
}

const OK_STATUS = { okStatus: [{ min: 200, max: 399 }] };

/** Sends one GET and follows its redirects, or makes one gRPC call. The timeout is for all of that. */
export function probe(world: World, request: ProbeRequest, done: (result: ProbeResult) => void): void {
  const { http: path, headers = {}, timeoutMs } = request;
  const deadlineMs = world.clock.nowMs() + timeoutMs;
  const asksHealth = path.startsWith(GRPC_HEALTH_CHECK);

  const send = (hop: Hop, leftMs: number): void => {
    let serving = !asksHealth;
    let location: string | undefined;
    const health: ResponseReader = {
      text(message) {
        serving = message.includes('"SERVING"');
      },
    };
    const redirect: ResponseReader = {
      headers(pairs) {
        location = pairs.find(([name]) => name === 'location')?.[1];
      },
      text() {},
    };
    sendWithTimeout(world, { method: 'GET', path: hop.path, headers: hop.headers, connections: 'fresh' }, leftMs, {
      readerFor: (status) => (asksHealth ? health : REDIRECT_STATUSES.includes(status) ? redirect : undefined),
      ended(end) {
        if (!('status' in end)) return done('cause' in end ? end.cause : 'unsendable');
        if (!isAccepted(OK_STATUS, end.status)) return done(end.status);
        const origin = world.transport.origin?.();
        if (!location || origin === undefined) return done(serving ? 'ok' : 'not-serving');
        const next = afterRedirect(origin, hop, location);
        if (typeof next === 'object') send(next, Math.max(0, deadlineMs - world.clock.nowMs()));
        else done(next);
      },
    });
  };
  send({ path, headers, number: 1 }, timeoutMs);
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
  const { clock } = world;
  let [wasOk, inARow] = [false, 0];

  const goesOnAfter = (result: ProbeResult): boolean => {
    if (result === 'unsendable') return true;
    const ok = result === 'ok';
    [wasOk, inARow] = [ok, ok === wasOk ? inARow + 1 : 1];
    if (!ok) recordNow(world, 'probe-failed', { generation: generation.number, probe: schedule.purpose, result });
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
