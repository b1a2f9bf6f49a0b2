/** From the file's keys and units to the engine's. */

import { LIMITS } from '../../../config/limits.js';
import type {
  Fault,
  HttpPlan,
  Phase,
  PhaseStart,
  ProcessPlan,
  RestartPolicy,
  StopPolicy,
  SupervisorPolicy,
  Trigger,
  WorkerPlan,
  WorkerVersion,
} from '../../../experiment/experiment.js';
import { COUNTED } from '../../../experiment/experiment.js';
import { programOf } from '../../../experiment/program.js';
import { type FaultAction, faultType } from '../../../faults/registry.js';
import type { FaultSettings } from '../../../faults/schema.js';
import { type PhaseSettings, START_EVENTS } from '../../../load/schema.js';
import { mapDefined, mib, ms } from '../../../primitives/amounts.js';
import { amountOf, RATE } from '../../../primitives/units.js';
import type { SupervisorSettings } from '../../../supervisor/schema.js';
import type { WorkerSettings } from '../../../supervisor/worker-schema.js';
import { type HttpSettings, replicasStarted } from '../../http/schema.js';

const SWITCHING_PROTOCOLS = 101;

export function httpPlan(settings: HttpSettings): HttpPlan {
  const { startup, failedStart, rss } = settings.sim;
  const load = [settings.load].flat().map(phasePlan);
  return {
    ...processPlan(settings, load),
    balanced: replicasStarted(settings) > 1,
    sim: { startupMs: ms(startup), failedStartMs: ms(failedStart), rssMiB: mib(rss) },
  };
}

/** A supervised worker, its faults and its load, if it has any. */
export function processPlan(
  settings: Pick<HttpSettings, 'worker' | 'supervisor' | 'faults' | 'deadline'>,
  load: readonly Phase[] = [],
): ProcessPlan {
  const supervisor = supervisorPolicy(settings.supervisor);
  const worker = workerPlan(settings.worker);
  return {
    services: [],
    balanced: false,
    worker,
    supervisor,
    load,
    faults: (settings.faults ?? []).map((one) => fault(one, supervisor.stop, worker, load)),
    deadlineMs: mapDefined(settings.deadline, ms),
  };
}

function workerPlan({
  cwd = '.',
  env = {},
  requires = {},
  replicas,
  port,
  effects,
  ready,
  ...rest
}: WorkerSettings): WorkerPlan {
  return {
    program: programOf(rest) ?? { command: [] },
    replicas,
    requires,
    cwd,
    env,
    port,
    effects,
    listens: true,
    ready: { http: ready.http, log: ready.log, timeoutMs: ms(ready.timeout) },
  };
}

function supervisorPolicy({
  restart,
  stop,
  memory,
  liveness,
  survivors,
  routingLag,
}: SupervisorSettings): SupervisorPolicy {
  return {
    survivors,
    routingLagMs: mapDefined(routingLag, ms),
    restart: restartPolicy(restart),
    stop: {
      signal: stop.signal,
      graceMs: ms(stop.grace),
      target: stop.target,
      wake: stop.wake,
      kill: stop.kill,
      preStopInGrace: stop.preStopInGrace,
      preStop: typeof stop.preStop === 'string' ? { waitMs: ms(stop.preStop) } : stop.preStop,
    },
    memory: mapDefined(memory, ({ limit, source, action, interval }) => ({
      action,
      limitMiB: mib(limit),
      source,
      intervalMs: ms(interval),
    })),
    liveness: mapDefined(liveness, ({ interval, timeout, initialDelay, ...rest }) => ({
      ...rest,
      initialDelayMs: mapDefined(initialDelay, ms),
      intervalMs: ms(interval),
      timeoutMs: ms(timeout),
    })),
  };
}

export function restartPolicy({
  delay,
  window,
  resetAfter,
  minUptime,
  shortRunDelay,
  ...rest
}: SupervisorSettings['restart']): RestartPolicy {
  return {
    ...rest,
    delay: restartDelay(delay),
    windowMs: mapDefined(window, ms),
    resetAfterMs: mapDefined(resetAfter, ms),
    minUptimeMs: mapDefined(minUptime, ms),
    shortRunDelayMs: shortRunDelay?.map(ms),
  };
}

function restartDelay(delay: SupervisorSettings['restart']['delay']): RestartPolicy['delay'] {
  if (typeof delay === 'string' || Array.isArray(delay)) return { ladderMs: [delay].flat().map(ms) };
  return { initialMs: ms(delay.initial), factor: delay.factor, maxMs: ms(delay.max ?? LIMITS.duration) };
}

export function phasePlan(settings: PhaseSettings, index: number): Phase {
  const { start, method, path, headers = {}, body, connections, timeout, okStatus, stream } = settings;
  const accepted = stream === 'websocket' ? [SWITCHING_PROTOCOLS] : [okStatus].flat();
  return {
    ...schedule(settings),
    start: phaseStart(start ?? (index === 0 ? 'ready' : undefined), ms(settings.after)),
    request: {
      method,
      path,
      headers,
      body,
      connections,
      stream,
      holdBackMs: mapDefined(settings.holdBack, ms),
      readAfterMs: mapDefined(settings.readAfter, ms),
    },
    followUp: settings.followUp,
    retries: settings.retries,
    retryAfterMs: ms(settings.retryAfter),
    releaseMs: mapDefined(settings.release, ms),
    timeoutMs: ms(timeout),
    okStatus: accepted.map((status) => (typeof status === 'number' ? { min: status, max: status } : status)),
  };
}

function schedule({
  burst = 0,
  requests,
  interval,
  rate,
  duration,
}: PhaseSettings): Pick<Phase, 'requests' | 'intervalMs'> {
  if (requests !== undefined && interval !== undefined) return { requests, intervalMs: ms(interval) };
  if (rate === undefined || duration === undefined) return { requests: burst, intervalMs: 0 };
  const perHour = amountOf(rate, RATE);
  return { requests: Math.ceil((ms(duration) * perHour) / ms('1h')), intervalMs: ms('1h') / perHour };
}

function phaseStart(start: string | undefined, afterMs: number): PhaseStart {
  if (start === undefined) return { on: 'previous', afterMs };
  const event = START_EVENTS.find((each) => each === start);
  return event ? { on: event, afterMs } : { on: 'launch', afterMs: ms(start) + afterMs };
}

function fault(settings: FaultSettings, stop: StopPolicy, worker: WorkerVersion, load: readonly Phase[]): Fault {
  return {
    action: { do: settings.do, ...faultType(settings.do).plan(settings, { stop, worker }) } as FaultAction,
    trigger: trigger(settings.when, load),
    replica: settings.replica ?? 1,
    needsInFlight: settings.needsInFlight,
    afterMs: ms(settings.after),
    repeat: mapDefined(settings.every, (every) => ({ everyMs: ms(every), times: settings.times })),
  };
}

function trigger(when: FaultSettings['when'], load: readonly Phase[]): Trigger {
  if (when.inFlight === 'all') {
    const phase = load.findIndex(({ intervalMs }) => intervalMs === 0);
    return { on: 'inFlight', count: load[phase]?.requests ?? 0, phase };
  }
  const on = COUNTED.find((counted) => when[counted] !== undefined);
  if (on) return { on, count: Number(when[on]) };
  return when.log === undefined ? { on: 'time', atMs: ms(when.at ?? '0') } : { on: 'log', text: when.log };
}
