import { group, median } from 'd3-array';
import { stopSignal } from '../../core/history/generation.js';
import type { History } from '../../core/history/history.js';
import { ms } from '../../core/primitives/amounts.js';
import type { Span } from '../../core/primitives/span.js';
import { lowest } from '../../core/primitives/statistics.js';
import { DURATION, writeQuantity } from '../../core/primitives/units.js';
import type { Sighting } from './cues.js';
import { burstReadMs, sightingsIn, slowRequestsIn, workOf } from './cues.js';
import type { HuntedExperiment } from './goal.js';
import type { Repertoire } from './repertoire.js';
import type { Action, Schedule, TimedFault, Timing } from './schedule.js';
import { afterLoadBegins } from './schedule.js';

/** `uniform` ignores the history. It is there for the benchmark to compare with. */
export type Aiming = 'aimed' | 'uniform';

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

const pick = <Item>(items: readonly Item[], random: Random): Item => items[Math.floor(random() * items.length)] as Item;
const logUniform = (low: number, high: number, random: Random): number => low * (high / low) ** random();

/** Draws schedules of faults, from what the run with no fault showed and what later runs add. */
export class ScheduleDrawer {
  readonly #experiment: HuntedExperiment;
  readonly #control: History;
  readonly #aiming: Aiming;
  readonly #sightings = new Map<string, Sighting>();
  readonly #slowRequests: readonly Span[];
  /** When a fault may come, counted from the start of the work. */
  readonly #open: Span;
  /** How long each deploy so far took to signal its first old replica, which waits for a new one to be ready. */
  readonly #deployLeadsMs: number[] = [];

  constructor(experiment: HuntedExperiment, control: History, aiming: Aiming) {
    [this.#experiment, this.#control, this.#aiming] = [experiment, control, aiming];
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
    this.learnFrom(control);
  }

  /** Takes up cues that only a fault brings out, such as the log line of a recovery. */
  learnFrom(history: History): void {
    const [deploy] = history.all('deploy-ended');
    const signalMs = lowest(history.generations.flatMap((generation) => stopSignal(generation)?.atMs ?? []));
    if (deploy && signalMs !== null && signalMs > deploy.beganMs) this.#deployLeadsMs.push(signalMs - deploy.beganMs);
    for (const sighting of sightingsIn(history)) {
      const key = JSON.stringify(sighting.cue);
      if (!this.#sightings.has(key)) this.#sightings.set(key, sighting);
    }
  }

  draw({ goal, actions, overlaps, mostFaults }: Repertoire, round: number, random: Random): Schedule {
    // Between two faults the worker should have time to start, and as long again to work.
    const fitting = Math.max(LEAST_FITTING, (this.#open.toMs - this.#open.fromMs) / (2 * this.#startMs(undefined)));
    const wanted = Math.ceil(Math.min(mostFaults, fitting) * (DENSITIES[round % DENSITIES.length] ?? 1));
    const weighted = actions.flatMap((action) => Array<Action>(action.do === 'kill' ? KILL_WEIGHT : 1).fill(action));
    const faults: TimedFault[] = [];
    for (let draws = 0; faults.length < wanted && draws < 3 * wanted; draws++) {
      // The first fault of each run takes the actions in turn, so that none is left out by chance.
      const action = this.#completed(
        faults.length === 0 ? (actions[round % actions.length] as Action) : pick(weighted, random),
        random,
      );
      const previous = faults.at(-1);
      const follows = previous && overlaps && this.#aiming === 'aimed' && random() < OVERLAP_CHANCE;
      const fault = { ...(follows ? this.#during(previous, random) : this.#timing(action, random)), action };
      // A deploy that comes during another does nothing.
      const clashes = (other: TimedFault): boolean =>
        [other, fault].every((each) => each.action.do === 'deploy') &&
        Math.abs(other.afterMs - fault.afterMs) < 2.5 * this.#deployLeadMs;
      if (!faults.some(clashes)) faults.push(fault);
    }
    return { goal, faults, settings: {} };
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
    if (this.#aiming === 'uniform') return anywhere();
    const isDeploy = action.do === 'deploy';
    // Early in a request more often, since a stop then has the most to wait for.
    const inSlowRequest = (): Timing => {
      const { fromMs, toMs } = pick(this.#slowRequests, random);
      return afterLoadBegins(fromMs + random() ** 2 * (toMs - fromMs) - (isDeploy ? this.#deployLeadMs : 0));
    };
    // A deploy's signal comes too long after the fault for a cue to aim it.
    const alike = isDeploy ? [] : [...group(this.#sightings.values(), ({ cue }) => cue.on).values()];
    const afterCues = alike.map(
      (sightings) => () => afterSighting(rarerOf(pick(sightings, random), pick(sightings, random)), random),
    );
    return pick([anywhere, ...(this.#slowRequests.length > 0 ? [inSlowRequest] : []), ...afterCues], random)();
  }

  get #deployLeadMs(): number {
    return median(this.#deployLeadsMs) ?? this.#startMs(undefined);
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
