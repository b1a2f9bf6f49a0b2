import { LIMITS } from '../../core/config/limits.js';
import { mapDefined, mib, ms } from '../../core/primitives/amounts.js';
import type { Target } from '../../core/primitives/signals.js';
import type { Command } from '../../core/world/launcher.js';
import type { SupervisorSettings } from './schema.js';

type Sections = Required<SupervisorSettings>;

export interface SupervisorPolicy {
  readonly restart: RestartPolicy;
  readonly stop: StopPolicy;
  readonly memory?: MemoryPolicy;
  readonly liveness?: LivenessPolicy;
  readonly startup?: LivenessPolicy;
  readonly readiness?: ReadinessPolicy;
  readonly deploy?: Sections['deploy'];
  readonly survivors: 'leave' | 'kill';
  readonly routingLagMs?: number;
  readonly stopAtEnd?: boolean;
}

export interface RestartPolicy extends Pick<Sections['restart'], 'when' | 'counting' | 'limit'> {
  /** Exit codes and signals, as text. `signal` stands for any. */
  readonly cleanExits: readonly string[];
  readonly neverOn?: readonly string[];
  readonly alwaysOn?: readonly string[];
  readonly minUptimeMs?: number;
  readonly shortRunDelayMs?: readonly number[];
  readonly delay:
    | { readonly ladderMs: readonly number[] }
    | { readonly initialMs: number; readonly factor: number; readonly maxMs: number };
  readonly windowMs?: number;
  readonly resetAfterMs?: number;
}

export interface StopPolicy
  extends Pick<Sections['stop'], 'signal' | 'wake' | 'kill' | 'preStopInGrace' | 'preStopCut' | 'watch'> {
  readonly graceMs: number;
  readonly target: Target;
  /** The signal waits only for the worker to be idle, and the survey follows. */
  readonly atOnce?: boolean;
  readonly preStop?: { readonly waitMs: number } | { readonly command: Command };
}

export interface MemoryPolicy extends Pick<Sections['memory'], 'source' | 'action'> {
  readonly limitMiB: number;
  readonly intervalMs: number;
}

export interface ProbeTiming {
  readonly intervalMs: number;
  readonly timeoutMs: number;
  readonly initialDelayMs?: number;
  readonly failures: number;
}

/** A liveness or a start-up probe. */
export interface LivenessPolicy extends ProbeTiming, Pick<Sections['liveness'], 'http' | 'headers' | 'begins'> {}

export interface ReadinessPolicy extends ProbeTiming {
  readonly successes: number;
}

export function supervisorPolicy(settings: SupervisorSettings): SupervisorPolicy {
  const { restart, memory, liveness, startup, readiness, deploy, survivors, routingLag, stopAtEnd } = settings;
  const { grace, preStop, ...stop } = settings.stop;
  return {
    survivors,
    stopAtEnd,
    routingLagMs: mapDefined(routingLag, ms),
    restart: restartPolicy(restart),
    stop: { ...stop, graceMs: ms(grace), preStop: typeof preStop === 'string' ? { waitMs: ms(preStop) } : preStop },
    memory: mapDefined(memory, ({ limit, interval, ...rest }) => ({
      ...rest,
      limitMiB: mib(limit),
      intervalMs: ms(interval),
    })),
    liveness: mapDefined(liveness, probePolicy),
    startup: mapDefined(startup, probePolicy),
    readiness: mapDefined(readiness, probePolicy),
    deploy,
  };
}

type ProbeTimes = Pick<Sections['liveness'], 'interval' | 'timeout' | 'initialDelay'>;

function probePolicy<Settings extends ProbeTimes>(
  settings: Settings,
): Omit<Settings, keyof ProbeTimes> & Omit<ProbeTiming, 'failures'> {
  const { interval, timeout, initialDelay, ...rest } = settings;
  return { ...rest, initialDelayMs: mapDefined(initialDelay, ms), intervalMs: ms(interval), timeoutMs: ms(timeout) };
}

/** The longest that the probes' own schedule can keep a worker that is up from being ready. */
export function probeDelayMs({ startup, readiness }: SupervisorPolicy): number {
  const ofProbe = (probe: ProbeTiming | undefined, passes = 1): number =>
    probe ? (probe.initialDelayMs ?? 0) + passes * probe.intervalMs : 0;
  return ofProbe(startup) + ofProbe(readiness, readiness?.successes);
}

export function restartPolicy(settings: Sections['restart']): RestartPolicy {
  const { delay, window, resetAfter, minUptime, shortRunDelay, ...rest } = settings;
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
