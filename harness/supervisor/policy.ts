import { LIMITS } from '../config/limits.js';
import { mapDefined, mib, ms } from '../primitives/amounts.js';
import type { Signal, Target } from '../primitives/signals.js';
import type { Command } from '../world/launcher.js';
import type { SupervisorSettings } from './schema.js';

export interface SupervisorPolicy {
  readonly restart: RestartPolicy;
  readonly stop: StopPolicy;
  readonly memory?: MemoryPolicy;
  readonly liveness?: LivenessPolicy;
  readonly survivors: 'leave' | 'kill';
  readonly routingLagMs?: number;
}

export interface RestartPolicy {
  readonly when: 'always' | 'failure' | 'never' | 'success' | 'signal';
  /** Exit codes and signals, as text. `signal` stands for any. */
  readonly cleanExits: readonly string[];
  readonly neverOn?: readonly string[];
  readonly alwaysOn?: readonly string[];
  readonly counting: 'restarts' | 'starts' | 'failed-starts' | 'short-runs';
  readonly minUptimeMs?: number;
  readonly shortRunDelayMs?: readonly number[];
  readonly delay:
    | { readonly ladderMs: readonly number[] }
    | { readonly initialMs: number; readonly factor: number; readonly maxMs: number };
  readonly limit?: number;
  readonly windowMs?: number;
  readonly resetAfterMs?: number;
}

export interface StopPolicy {
  readonly signal: Signal;
  readonly graceMs: number;
  readonly wake: boolean;
  readonly kill: 'tree' | 'main' | 'none';
  readonly preStopInGrace: boolean;
  readonly target: Target;
  readonly preStop?: { readonly waitMs: number } | { readonly command: Command };
}

export interface MemoryPolicy {
  readonly limitMiB: number;
  readonly source: 'rss' | 'main-rss' | 'reported';
  readonly action: 'kill' | 'stop';
  readonly intervalMs: number;
}

export interface LivenessPolicy {
  readonly http: string;
  readonly intervalMs: number;
  readonly timeoutMs: number;
  readonly initialDelayMs?: number;
  readonly failures: number;
}

export function supervisorPolicy({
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
