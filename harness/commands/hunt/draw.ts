import { group } from 'd3-array';
import { dequal } from 'dequal';
import type { History } from '../../core/history/history.js';
import { ms } from '../../core/primitives/amounts.js';
import type { Span } from '../../core/primitives/span.js';
import { DURATION, writeQuantity } from '../../core/primitives/units.js';
import { AimedFaults, deploysDuring, killsAtCue, rareAmong } from './aimed.js';
import type { Sighting, SlowRequest } from './cues.js';
import { burstReadMs, sightingsIn, slowRequestsIn, workOf } from './cues.js';
import type { HuntedExperiment } from './goal.js';
import type { Repertoire } from './repertoire.js';
import type { Action, Schedule, TimedFault, Timing } from './schedule.js';
import { afterLoadBegins } from './schedule.js';
import type { Trial } from './trial.js';

/** Runs take turns at these shares of the most faults, since some faults show only in a worker that has lived a while. */
const DENSITIES = [1, 1, 0.5, 1, 0.15];
/** The chance that a fault is followed by another during its drain, its freeze or the next start. */
const OVERLAP_CHANCE = 0.25;
const LEAST_FITTING = 4;
/** What "soon after a cue" means at most. */
const SOON_MS = 50;
const SHORTEST_FREEZE_MS = 50;
const LONGEST_FREEZE_MS = 1000;
/** For jobs: long enough for a lease to lapse, if the deadline leaves time for a redelivery. */
const FREEZE_SHARE_OF_DEADLINE = 0.25;
/** A kill opens the most windows, and costs the least time. */
const KILL_WEIGHT = 3;
/** A fault too soon after the enqueue command would fail that command. */
const AFTER_ENQUEUE_MS = 100;

type Random = () => number;

const keyOf = ({ cue }: Pick<Timing, 'cue'>): string => JSON.stringify(cue);
const pick = <Item>(items: readonly Item[], random: Random): Item => items[Math.floor(random() * items.length)] as Item;
const logUniform = (low: number, high: number, random: Random): number => low * (high / low) ** random();

/** Draws schedules of faults, from what the run with no fault showed and what later runs add. */
export class ScheduleDrawer {
  readonly #experiment: HuntedExperiment;
  readonly #control: History;
  readonly #sightings = new Map<string, Sighting & { readonly causes?: readonly TimedFault[] }>();
  readonly #aimed = new Map<Repertoire, AimedFaults>();
  readonly #rounds = new Map<Repertoire, number>();
  readonly #slowRequests: readonly SlowRequest[];
  /** When a fault may come, counted from the start of the work. */
  readonly #open: Span;

  constructor(experiment: HuntedExperiment, control: History, repertoires: readonly Repertoire[]) {
    [this.#experiment, this.#control] = [experiment, control];
    const { fromMs, toMs } = workOf(control);
    const enqueuedMs = control.all('enqueued')[0]?.atMs ?? -Infinity;
    this.#open = {
      fromMs: Math.max(
        0,
        Math.min(Math.max(enqueuedMs + AFTER_ENQUEUE_MS, burstReadMs(experiment, control)), toMs) - fromMs,
      ),
      toMs: toMs - fromMs,
    };
    this.#slowRequests = slowRequestsIn(control);
    const sightings = sightingsIn(control);
    for (const sighting of sightings) this.#sightings.set(keyOf(sighting), sighting);
    for (const repertoire of repertoires) {
      const kills = rareAmong(sightings).flatMap((sighting) => killsAtCue(repertoire, sighting));
      const deploys = deploysDuring(repertoire, this.#slowRequests, this.#startMs(undefined));
      this.#aimed.set(repertoire, new AimedFaults([...kills, ...deploys]));
    }
  }

  /** Takes up cues that only a fault brings out, such as the log line of a recovery. */
  learnFrom({ run: { history, result }, schedule: { faults } }: Trial, repertoire: Repertoire): void {
    // A busy machine may have made a signal too late.
    if (result.disturbance.state === 'disturbed') this.#aimed.get(repertoire)?.repeatLast();
    for (const sighting of sightingsIn(history)) {
      if (this.#sightings.has(keyOf(sighting))) continue;
      // A freeze only puts things off.
      const cause = faults.findLast(
        ({ action, firedMs }) => action.do !== 'freeze' && firedMs <= (sighting.timesMs[0] ?? 0),
      );
      const causes = cause ? [...this.#causesOf(cause), cause] : [];
      this.#sightings.set(keyOf(sighting), { ...sighting, causes });
      this.#aimed.get(repertoire)?.add(killsAtCue(repertoire, sighting, causes));
    }
  }

  /** While any aimed schedule is left, every other run is one. */
  draw(repertoire: Repertoire, random: Random): Schedule {
    const faults = this.#aimed.get(repertoire)?.next() ?? this.#atRandom(repertoire, random);
    return { goal: repertoire.goal, faults, settings: {} };
  }

  #causesOf(timing: Timing): readonly TimedFault[] {
    return this.#sightings.get(keyOf(timing))?.causes ?? [];
  }

  #atRandom(repertoire: Repertoire, random: Random): TimedFault[] {
    const { actions, overlaps, mostFaults } = repertoire;
    const round = this.#rounds.get(repertoire) ?? 0;
    this.#rounds.set(repertoire, round + 1);
    // Between two faults the worker should have time to start, and as long again to work.
    const fitting = Math.max(LEAST_FITTING, (this.#open.toMs - this.#open.fromMs) / (2 * this.#startMs(undefined)));
    const wanted = Math.ceil(Math.min(mostFaults, fitting) * (DENSITIES[round % DENSITIES.length] ?? 1));
    const weighted = actions.flatMap((action) => Array<Action>(action.do === 'kill' ? KILL_WEIGHT : 1).fill(action));
    const faults: TimedFault[] = [];
    while (faults.length < wanted) {
      // The first fault of each run takes the actions in turn, so that none is left out by chance.
      const action = this.#completed(
        faults.length === 0 ? (actions[round % actions.length] as Action) : pick(weighted, random),
        random,
      );
      const previous = faults.at(-1);
      const follows = previous && overlaps && random() < OVERLAP_CHANCE;
      const fault = { ...(follows ? this.#during(previous, random) : this.#timing(action, random)), action };
      const causes = this.#causesOf(fault).filter((cause) => !faults.some((each) => dequal(each.action, cause.action)));
      if (overlaps && faults.length + causes.length < mostFaults) faults.push(...causes);
      faults.push(fault);
    }
    return faults;
  }

  #completed(action: Action, random: Random): Action {
    const { plan } = this.#experiment;
    const longestMs = 'allowedMs' in plan ? plan.allowedMs * FREEZE_SHARE_OF_DEADLINE : LONGEST_FREEZE_MS;
    const hasReplica = plan.worker.replicas > 1 && !action.service && action.do !== 'deploy';
    const forMs = Math.round(logUniform(SHORTEST_FREEZE_MS, longestMs, random));
    return {
      ...action,
      ...(hasReplica && { replica: 1 + Math.floor(random() * plan.worker.replicas) }),
      ...(action.do === 'freeze' && { for: writeQuantity(forMs, DURATION) }),
    };
  }

  /** Each sort of cue gets an equal share, and so does plain chance. */
  #timing(action: Action, random: Random): Timing {
    const anywhere = (): Timing =>
      afterLoadBegins(this.#open.fromMs + random() * (this.#open.toMs - this.#open.fromMs));
    // A deploy's signal waits for a start, whose length varies, so no time or cue can aim it.
    if (action.do === 'deploy') return anywhere();
    // Early in a request more often, since a stop then has the most to wait for.
    const inSlowRequest = (): Timing => {
      const { fromMs, toMs } = pick(this.#slowRequests, random);
      return afterLoadBegins(fromMs + random() ** 2 * (toMs - fromMs));
    };
    const afterCues = [...group(this.#sightings.values(), ({ cue }) => cue.on).values()].map(
      (sightings) => () => afterSighting(rarerOf(pick(sightings, random), pick(sightings, random)), random),
    );
    const sorts = [anywhere, ...(this.#slowRequests.length > 0 ? [inSlowRequest] : []), ...afterCues];
    return pick(sorts, random)();
  }

  #during({ cue, count, afterMs, action }: TimedFault, random: Random): Timing {
    const lengthMs = action.for ? ms(action.for) : 1.2 * this.#startMs(action.service);
    return { cue, count, afterMs: afterMs + Math.round(random() * lengthMs) };
  }

  #startMs(service: string | undefined): number {
    const [first] = (service === undefined ? this.#control : this.#control.services.get(service))?.generations ?? [];
    return Math.max(SHORTEST_FREEZE_MS, (first?.readyMs ?? 0) - (first?.spawnedMs ?? 0));
  }
}

/** Chance alone soon hits the window after a common cue. */
const rarerOf = (a: Sighting, b: Sighting): Sighting => (a.timesMs.length <= b.timesMs.length ? a : b);

/** At the cue itself, soon after it, or anywhere before the next. */
function afterSighting({ cue, timesMs, firstCount, gapMs }: Sighting, random: Random): Timing {
  const afterMs = pick([0, logUniform(1, Math.min(gapMs, SOON_MS), random), random() * gapMs], random);
  return { cue, count: firstCount + Math.floor(random() * timesMs.length), afterMs: Math.round(afterMs) };
}
