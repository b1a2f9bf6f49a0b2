import type { Decision } from '../../core/history/events.js';
import type { RestartPolicy } from './policy.js';

export interface Exit {
  readonly atMs: number;
  readonly uptimeMs: number;
  /** The exit code, or the signal that ended the process. */
  readonly status: number | string;
  /** Stopped for liveness or memory, which counts as a failure whatever the status. */
  readonly unhealthy?: boolean;
}

/** Returns a function that takes each exit in turn and decides whether to restart. Reads no clock. */
export function restartDecider(policy: RestartPolicy): (exit: Exit) => Decision {
  const { minUptimeMs = 0, shortRunDelayMs, resetAfterMs = Infinity } = policy;
  const isOverLimit = restartLimiter(policy);
  let step = 0;
  let shortRuns = 0;

  return (exit) => {
    const short = exit.uptimeMs < minUptimeMs;
    // With `failed-starts`, a short run is restarted whatever its exit status.
    if (!(short && policy.counting === 'failed-starts') && !isDue(policy, exit)) return { decision: 'stay-down' };
    if (exit.uptimeMs >= resetAfterMs) step = 0;
    shortRuns = short ? shortRuns + 1 : 0;
    const delayMs =
      short && shortRunDelayMs
        ? delayAtStep({ ladderMs: shortRunDelayMs }, shortRuns - 1)
        : delayAtStep(policy.delay, step++);
    return isOverLimit({ atMs: exit.atMs, uptimeMs: exit.uptimeMs, shortRuns, delayMs })
      ? { decision: 'give-up' }
      : { decision: 'restart', delayMs };
  };
}

function isDue(
  { when, cleanExits, neverOn = [], alwaysOn = [] }: RestartPolicy,
  { status, unhealthy = false }: Exit,
): boolean {
  const bySignal = typeof status === 'string';
  const isAmong = (exits: readonly string[]): boolean =>
    exits.includes(String(status)) || (bySignal && exits.includes('signal'));
  const failed = unhealthy || !isAmong(cleanExits);
  const due = {
    always: true,
    never: false,
    failure: failed,
    success: !failed,
    signal: unhealthy || (failed && bySignal),
  }[when];
  return !isAmong(neverOn) && (due || isAmong(alwaysOn));
}

/** `shortRuns` counts consecutive short runs, including the run that just ended. */
type Restart = Pick<Exit, 'atMs' | 'uptimeMs'> & { readonly shortRuns: number; readonly delayMs: number };

/** Returns a function that takes each due restart in turn, and says whether the restart exceeds the limit. */
function restartLimiter({ limit, counting, windowMs = Infinity }: RestartPolicy): (restart: Restart) => boolean {
  if (limit === undefined) return () => false;
  const restartsAtMs: number[] = [];
  let openedMs: number | undefined;
  let count = 0;

  const limiters: Record<RestartPolicy['counting'], (restart: Restart) => boolean> = {
    restarts: ({ atMs }) => {
      while (atMs - (restartsAtMs[0] ?? Infinity) >= windowMs) restartsAtMs.shift();
      return restartsAtMs.push(atMs) > limit;
    },
    // The window is fixed, not sliding, and the first start opens it.
    starts: ({ atMs, uptimeMs, delayMs }) => {
      if (openedMs === undefined) [openedMs, count] = [atMs - uptimeMs, 1];
      if (atMs + delayMs - openedMs > windowMs) [openedMs, count] = [atMs + delayMs, 0];
      return ++count > limit;
    },
    'failed-starts': ({ shortRuns }) => shortRuns > limit,
    // Short runs need not be consecutive, and count only within the window after the launch.
    'short-runs': ({ atMs, uptimeMs, shortRuns }) => {
      openedMs ??= atMs - uptimeMs;
      return shortRuns > 0 && atMs - openedMs < windowMs && ++count > limit;
    },
  };
  return limiters[counting];
}

function delayAtStep(delay: RestartPolicy['delay'], step: number): number {
  if ('ladderMs' in delay) return delay.ladderMs[Math.min(step, delay.ladderMs.length - 1)] ?? 0;
  return Math.min(Math.round(delay.initialMs * delay.factor ** step), delay.maxMs);
}
