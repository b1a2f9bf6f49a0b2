/** Whether a busy machine distorted a run's timing. docs/reference/noise.md explains the limits. */

import { sum } from 'd3-array';
import type { EventOf } from '../core/history/events.js';
import type { History } from '../core/history/history.js';
import { highest, toTenth } from '../core/primitives/statistics.js';

const WINDOW_MS = 500;
const LIMITS_MS = { waitMs: 40, stealMs: 60, throttledMs: 40, lagMs: 50 } as const;
/** Below this share of the CPU time in use, other programs are not why a thread had to wait. */
const LEAST_OTHER_SHARE = 0.25;

/** With less work than this in a window, one wait for a core would decide the slowdown. */
const LEAST_RUN_MS = 30;
const STRETCH_HEADROOM = 1.5;

export interface Disturbance {
  readonly state: 'calm' | 'disturbed' | 'unknown';
  /** The most that a thread of the run waited behind other programs, within half a second. */
  readonly waitMs: number | null;
  /** The most that the hypervisor took from a core, within half a second. */
  readonly stealMs: number | null;
  /** The most that a cgroup's CPU quota stopped the run, within half a second. Absent if it never did. */
  readonly throttledMs?: number;
  /** How late the harness's timers were, at worst. Under 10 ms counts as 0. */
  readonly lagMs: number;
  /** In a disturbed run: how many times longer the worker's own work took than it would have alone, at worst. */
  readonly slowdown?: number;
  /** In a disturbed run: how many of the lost requests the machine may explain. */
  readonly doubtfulLosses?: number;
}

export function measureDisturbance(history: History, loadAwaitsReady: boolean): Disturbance {
  if (history.world === 'simulated') return { state: 'calm', waitMs: 0, stealMs: 0, lagMs: 0 };
  const { stretch = 1 } = history;
  const windows = slidingWindows(history.all('sampled'), WINDOW_MS / stretch);
  // Starting the worker causes CPU steal on a VM. If load begins only once the worker is ready, ignore steal before then.
  const loadedMs = loadAwaitsReady ? (history.all('phase-began')[0]?.atMs ?? 0) : 0;
  const stolenMs = ({ atMs, stealMs }: Sample): number => (atMs > loadedMs ? stealMs : 0);
  const throttledMs = highest(windows.map((samples) => sum(samples, (sample) => sample.throttledMs)));
  const delays = {
    waitMs: highest(windows.map(waitBehindOthersMs)),
    stealMs: highest(windows.map((samples) => sum(samples.map(stolenMs)))),
    // The kernel adds up the cores, so its figure can exceed the window.
    ...(throttledMs ? { throttledMs: Math.round(Math.min(throttledMs, WINDOW_MS)) } : {}),
    lagMs: Math.round(highest(history.all('lagged').map(({ lateMs }) => lateMs * stretch)) ?? 0),
  };
  const state = excessesIn(delays).length > 0 ? 'disturbed' : windows.length > 0 ? 'calm' : 'unknown';
  return { state, ...delays, slowdown: state === 'disturbed' ? slowdownIn(windows) : undefined };
}

/** The delays that reached their limits. */
export const excessesIn = (delays: Omit<Disturbance, 'state'>): (keyof typeof LIMITS_MS)[] =>
  (['waitMs', 'stealMs', 'throttledMs', 'lagMs'] as const).filter((delay) => (delays[delay] ?? 0) >= LIMITS_MS[delay]);

/** Ends the advice of every answer that a busy machine kept from being clear. */
export const WHEN_LESS_BUSY = 'on a less busy machine';

/** Whether the machine's delays, divided by the stretch, were as small as those of a calm run. */
export const stretchFits = (disturbance: Disturbance, stretch: number): boolean =>
  (disturbance.slowdown ?? 1) <= stretch && timesOverLimit(disturbance) < stretch;

/** The stretch that would fit this disturbance, with room for it to grow. */
export const stretchFor = (disturbance: Disturbance): number =>
  Math.ceil(STRETCH_HEADROOM * Math.max(disturbance.slowdown ?? 1, timesOverLimit(disturbance)));

const timesOverLimit = (disturbance: Disturbance): number =>
  Math.max(...(['lagMs', 'stealMs', 'throttledMs'] as const).map((name) => (disturbance[name] ?? 0) / LIMITS_MS[name]));

type Sample = EventOf<'sampled'>;

function slidingWindows(samples: readonly Sample[], windowMs: number): Sample[][] {
  let first = 0;
  return samples.map((last, index) => {
    while ((samples[first]?.atMs ?? Infinity) <= last.atMs - windowMs) first++;
    return samples.slice(first, index + 1);
  });
}

/** The part of the wait for a core that other programs caused, estimated by their share of the CPU time. */
function waitBehindOthersMs(samples: readonly Sample[]): number {
  const otherMs = Math.max(0, sum(samples.map(({ otherCpuMs }) => otherCpuMs)));
  const share = otherMs / (otherMs + sum(samples.map(({ ownCpuMs }) => ownCpuMs)));
  return share >= LEAST_OTHER_SHARE ? Math.round(share * sum(samples.map(({ waitMs }) => waitMs))) : 0;
}

function slowdownIn(windows: readonly Sample[][]): number {
  const slowdowns = windows.map((samples) => {
    const runMs = sum(samples, ({ workerRunMs }) => workerRunMs);
    return 1 + sum(samples, ({ workerWaitMs }) => workerWaitMs) / Math.max(runMs, LEAST_RUN_MS);
  });
  return toTenth(highest(slowdowns)) ?? 1;
}
