import type { EventOf } from '../../../core/history/events.js';
import { describeExit, lastFreeze, signalFor } from '../../../core/history/generation.js';
import type { History } from '../../../core/history/history.js';
import { exitedByItself } from './fell-to.js';

/** Describes the first generation that failed with no fault to explain it, if any did. */
export function ownExit(history: History): string | undefined {
  for (const generation of history.generations) {
    if (generation.exit && exitedByItself(generation, history))
      return `the worker ${describeExit(generation.exit)} by itself`;
    if (signalFor(generation, 'memory')) return 'the worker went over its memory limit';
    const stop = signalFor(generation, 'liveness');
    if (stop && !lastFreeze(generation, generation.lastServedMs ?? 0, stop.atMs))
      return 'the worker failed its liveness probe';
  }
  return undefined;
}

/** The exit that had left a replica with no serving worker at this time, if no fault explains that exit. */
export function ownExitBefore(atMs: number, replica: number, history: History): EventOf<'exited'> | undefined {
  const served = history.generations.findLast((each) => each.replica === replica && (each.upMs ?? Infinity) <= atMs);
  return served?.exit && served.exit.atMs <= atMs && exitedByItself(served, history) ? served.exit : undefined;
}
