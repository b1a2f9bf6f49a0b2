/** Small schedules for the windows that chance seldom hits. Each rests on the order of events. */

import { group } from 'd3-array';
import { highest } from '../../core/primitives/statistics.js';
import type { Sighting, SlowRequest } from './cues.js';
import type { Repertoire } from './repertoire.js';
import type { TimedFault } from './schedule.js';
import { afterLoadBegins } from './schedule.js';

type Faults = readonly TimedFault[];

const MOST_ATTEMPTS = 3;
/** A deploy whose stop waits for a request begins this many starts of the worker before that request. */
const STARTS_AHEAD = 4;
/** Of the times that the commonest cue came. */
const RARE_SHARE = 0.25;

/** Hands out its schedules on every other call, so that the search at random goes on too. */
export class AimedFaults {
  readonly #left: { readonly faults: Faults; readonly attempts: number }[] = [];
  #last: { readonly faults: Faults; readonly attempts: number } | undefined;

  constructor(schedules: readonly Faults[]) {
    this.add(schedules);
  }

  /** These come next. */
  add(schedules: readonly Faults[]): void {
    this.#left.unshift(...schedules.map((faults) => ({ faults, attempts: 1 })));
  }

  next(): Faults | undefined {
    this.#last = this.#last ? undefined : this.#left.shift();
    return this.#last?.faults;
  }

  /** If the last call gave a schedule, that comes again after the others. */
  repeatLast(): void {
    if (this.#last && this.#last.attempts < MOST_ATTEMPTS)
      this.#left.push({ ...this.#last, attempts: this.#last.attempts + 1 });
  }
}

/**
 * A stop has the most to wait for as a slow request begins. Only a signal `atOnce` comes so early, and only a survey before
 * the signal shows what a worker had read that then exits at once, so each route gets both.
 */
export function deploysDuring({ actions }: Repertoire, slow: readonly SlowRequest[], startMs: number): Faults[] {
  const deploys = actions.filter((action) => action.do === 'deploy');
  return [...group(slow, ({ route }) => route)].flatMap(([route, [first]]) => {
    if (route === undefined || !first) return [];
    const timing = afterLoadBegins(first.fromMs - STARTS_AHEAD * startMs);
    return deploys.flatMap((deploy) =>
      [{ atOnce: true }, {}].map((how) => [{ ...timing, action: { ...deploy, stopDuring: route, ...how } }]),
    );
  });
}

/** A kill at the first such cue, after the faults that bring that out, if any. */
export function killsAtCue(
  { actions, overlaps, mostFaults }: Repertoire,
  { cue, firstCount }: Sighting,
  causes: Faults = [],
): Faults[] {
  const kill = actions.find((action) => action.do === 'kill' && !action.service);
  const replica = causes.at(-1)?.action.replica;
  if (!kill || (causes.length > 0 && !overlaps) || causes.length >= mostFaults) return [];
  return [[...causes, { cue, count: firstCount, afterMs: 0, action: { ...kill, ...(replica && { replica }) } }]];
}

/** Chance alone soon hits the window after a common cue. The rarest comes first. */
export function rareAmong(sightings: readonly Sighting[]): Sighting[] {
  const most = highest(sightings.map(({ timesMs }) => timesMs.length)) ?? 0;
  return sightings
    .filter(({ timesMs }) => timesMs.length <= RARE_SHARE * most)
    .sort((a, b) => a.timesMs.length - b.timesMs.length);
}
