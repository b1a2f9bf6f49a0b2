/** Finds the steps that two recordings agree on. */

import { group, max, min, sort, sum } from 'd3-array';
import type { History } from '../../../core/history/history.js';
import { mapDefined } from '../../../core/primitives/amounts.js';
import { between } from '../../../core/primitives/by-time.js';
import { memoise } from '../../../core/primitives/memoise.js';
import { isOpening, isUpkeep, sourceOfStep } from '../../../core/world/steps.js';
import { Background, type StepEvent } from './background.js';

/** The first request of a route opens connections and fills caches, so the steps are those of the next two. */
export const RECORDED_ROUNDS = 3;
/** An item that repeats an exchange more often than this has only its first ones tried. */
const MOST_REPEATS_IN_AN_ITEM = 3;

export interface FoundStep {
  readonly label: string;
  readonly follows?: string;
  /** Among the steps with that label, since its request was sent or the worker was started. */
  readonly nth: number;
  /** Absent for a step of a job's item, and for work that the worker puts off. */
  readonly of?: { readonly phase: number; readonly route?: string; readonly round: number };
  /** How long after its request had been answered the step came. Absent if it came before. */
  readonly lateMs?: number;
  /** The step has a second side: a reply came, or it is a change to a file. */
  readonly completes: boolean;
  /** The step before it was over when this one began. */
  readonly followsInTurn: boolean;
}

export interface FoundSteps {
  readonly steps: readonly FoundStep[];
  /** Those that the recordings do not agree on. */
  readonly unsteady: readonly UnsteadyStep[];
  /** The longest that a request took. */
  readonly slowestMs: number;
}

export interface UnsteadyStep {
  readonly label: string;
  /** Requests did different work in the two recordings. Otherwise a timer may have. */
  readonly ofRequest: boolean;
}

export interface Recording {
  readonly history: History;
  /** For how long the worker had no work before the load. */
  readonly idleMs: number;
}

const keyOf = ({ label, follows, nth, of }: FoundStep): string =>
  JSON.stringify([of?.phase, of?.route, label, follows, nth]);
const stepsIn = memoise((history: History) => history.all('step').toSorted((a, b) => a.atMs - b.atMs));
const repliesIn = memoise((history: History) => new Map(history.all('step-replied').map(({ id, atMs }) => [id, atMs])));

function numbered(steps: readonly StepEvent[], history: History, background?: Background): [StepEvent, FoundStep][] {
  const counts = new Map<string, number>();
  const count = (key: string): number => counts.set(key, (counts.get(key) ?? 0) + 1).get(key) ?? 0;
  const endOf = ({ id, label, atMs }: StepEvent): number | undefined =>
    sourceOfStep(label) === 'disk' ? atMs : repliesIn(history).get(id);
  let busyUntilMs = -Infinity;
  return steps.map((step) => {
    const { label, atMs } = step;
    const [ofLabel, inContext] = [count(label), count(`${label}\n${step.follows}`)];
    const follows = background?.contextOf(step);
    const followsInTurn = busyUntilMs <= atMs;
    if (!background?.has(label)) busyUntilMs = Math.max(busyUntilMs, endOf(step) ?? Infinity);
    return [
      step,
      { label, follows, nth: follows ? inContext : ofLabel, completes: endOf(step) !== undefined, followsInTurn },
    ];
  });
}

export function stepsOfRequests(recordings: readonly Recording[]): FoundSteps {
  const idle = recordings.flatMap(({ history, idleMs }) => {
    const beganMs = history.all('phase-began')[0]?.atMs ?? 0;
    return between(stepsIn(history), beganMs - idleMs, beganMs);
  });
  const background = new Background(
    idle,
    sum(recordings, ({ idleMs }) => idleMs),
  );
  const requests = recordings.flatMap(({ history }) => ofEachRequest(history, background));

  const steps: FoundStep[] = [];
  const others: FoundStep[][] = [];
  for (const alike of group(requests.flat(), keyOf).values()) {
    const byRound = [...group(alike, ({ of }) => of?.round).values()];
    const steady = byRound.filter(({ length }) => length === recordings.length);
    const [first] = steady[0] ?? alike;
    if (!first) continue;
    // Background must be in every request to count as its step.
    const isBackground = background.has(first.label);
    const merged = {
      ...first,
      lateMs: max(alike, ({ lateMs }) => lateMs),
      followsInTurn: alike.every(({ followsInTurn }) => followsInTurn),
    };
    if (steady.length >= (isBackground ? RECORDED_ROUNDS - 1 : 1)) steps.push(merged);
    else if (!isBackground && !isOpening(first)) others.push(alike);
  }

  const putOff = putOffSteps(
    recordings,
    (step) => !background.has(step.label) && !steps.some(({ label }) => label === step.label),
  );
  const unsteady = others.flatMap((alike) => {
    const [{ label = '' } = {}] = alike;
    const inFlight = alike.filter(({ lateMs }) => lateMs === undefined).length;
    const isTried = [...steps, ...putOff].some((step) => step.label === label);
    // A poller may do a request's work over again.
    const ofRequest = isTried
      ? inFlight > 1 && !background.polls && !putOff.some((step) => step.label === label)
      : inFlight > 0;
    return { label, ofRequest };
  });
  const slowestMs = max(recordings, ({ history }) => max(history.requests, ({ sentMs, endedMs }) => endedMs - sentMs));
  return { steps: [...inOrderTaken(steps, requests), ...putOff], unsteady, slowestMs: slowestMs ?? 0 };
}

/** Work that a timer does, as in an outbox, belongs to no one request. Its steps are tried as they first come. */
function putOffSteps(recordings: readonly Recording[], isNew: (step: StepEvent) => boolean): FoundStep[] {
  const [first, ...others] = recordings.map(({ history }) => {
    const [beganMs = 0, secondMs = 0] = [...history.requests.map(({ sentMs }) => sentMs)].sort((a, b) => a - b);
    const during = stepsIn(history).filter(
      (step) => step.atMs >= beganMs && isNew(step) && !isUpkeep(step) && !isOpening(step),
    );
    const repeated = new Set(during.flatMap(({ label, atMs }) => (atMs >= secondMs ? label : [])));
    const firsts = numbered(during, history).filter(([{ label }, { nth }]) => nth === 1 && repeated.has(label));
    return new Map(
      firsts.map(([{ label, atMs }, found]) => [label, { ...found, lateMs: atMs - beganMs, followsInTurn: false }]),
    );
  });
  return [...(first?.values() ?? [])].filter(({ label }) => others.every((other) => other.has(label)));
}

/** Route by route. A step that only a later request has comes just before the known step that followed it there. */
function inOrderTaken(steps: readonly FoundStep[], requests: readonly (readonly FoundStep[])[]): FoundStep[] {
  const places = new Map<string, number>();
  for (const keys of requests.map((request) => request.map(keyOf))) {
    let next: number | undefined;
    const following = keys
      .toReversed()
      .map((key) => (next = places.get(key) ?? next))
      .reverse();
    for (const [index, key] of keys.entries())
      if (!places.has(key)) places.set(key, mapDefined(following[index], (place) => place - 0.5) ?? places.size);
  }
  const inOrder = sort(steps, (step) => places.get(keyOf(step)));
  return [...group(inOrder, ({ of }) => `${of?.phase} ${of?.route}`).values()].flat();
}

/** A request has the steps from its sending until that of the next. */
function ofEachRequest(history: History, background: Background): FoundStep[][] {
  const requests = [...history.requests].sort((a, b) => a.sentMs - b.sentMs);
  const rounds = new Map<string, number>();
  return requests.map(({ phase, route, sentMs, endedMs }, index) => {
    const round = (rounds.get(`${phase} ${route}`) ?? 0) + 1;
    rounds.set(`${phase} ${route}`, round);
    const untilMs = requests[index + 1]?.sentMs ?? history.endMs;
    const own = round === 1 ? [] : stepsIn(history).filter(({ atMs }) => sentMs <= atMs && atMs < untilMs);
    return numbered(own, history, background).flatMap(([step, found]) =>
      isUpkeep(step) || !background.mayBelongTo(step, { fromMs: sentMs, toMs: endedMs })
        ? []
        : { ...found, of: { phase, route, round }, lateMs: step.atMs > endedMs ? step.atMs - endedMs : undefined },
    );
  });
}

/** Items may overlap, so a step is one that comes for most items. Those of the second item are tried. */
export function stepsOfItems(histories: readonly History[], items: number): FoundSteps {
  const [byLabel, ...others] = histories.map((history) =>
    group(numbered(stepsIn(history), history), ([{ label }]) => label),
  );
  const steps: [StepEvent, FoundStep][] = [];
  const unsteady: UnsteadyStep[] = [];
  for (const [label, alike] of byLabel ?? []) {
    const counts = [alike.length, ...others.map((other) => other.get(label)?.length ?? 0)];
    const fewest = min(counts) ?? 0;
    const eachItem = Math.min(Math.round(fewest / items), MOST_REPEATS_IN_AN_ITEM);
    const from = fewest >= 2 * eachItem ? eachItem : 0;
    if (isUpkeep({ label }) || isOpening({ label })) continue;
    if (eachItem > 0) steps.push(...alike.slice(from, Math.min(fewest, from + eachItem)));
    else if (fewest === 0 && alike.length >= items) unsteady.push({ label, ofRequest: true });
  }
  // What an item does between two exchanges is not recorded, so no two states are known to be equal.
  const inOrder = steps.sort(([a], [b]) => a.atMs - b.atMs).map(([, found]) => ({ ...found, followsInTurn: false }));
  return { steps: inOrder, unsteady, slowestMs: 0 };
}
