/** The experiment's load, changed so that each step belongs to one request. */

import { sum } from 'd3-array';
import { type KeyPath, valueAt, writeKeyPath } from '../../../core/primitives/key-path.js';
import { DURATION, writeQuantity } from '../../../core/primitives/units.js';
import { isFlow } from '../../../engine/load/flows/plan.js';
import { type Phase, phasePath } from '../../../engine/load/plan.js';
import { isUncounted } from '../../../engine/load/uncounted.js';
import type { HuntedExperiment } from '../goal.js';
import type { Schedule } from '../schedule.js';

/** The keys of a phase that send requests together, or keep one open. */
const SET_ASIDE = [
  ...['burst', 'rate', 'duration', 'until', 'clients', 'whileMemoryGrows', 'start', 'overlap'],
  ...['followUp', 'holdBack', 'holdUntilSignal', 'readAfter', 'lastStepOnly'],
];

export interface Pace {
  /** Requests on each route, or flows. */
  readonly rounds: number;
  readonly intervalMs: number;
  /** Before the first request. */
  readonly idleMs?: number;
  /** In place of a phase's own, if that is longer. */
  readonly timeoutMs?: number;
}

/** Such a phase has no request that ends in an answer. */
export const hasNoSteps = ({ request }: Phase): boolean => request.stream !== undefined || isUncounted(request);

export function oneAtATime({ settings, plan }: HuntedExperiment, pace: Pace): Schedule['settings'] {
  const quantity = (ms: number): string => writeQuantity(Math.ceil(ms), DURATION);
  const ifSet = (path: KeyPath): [KeyPath, null][] => (valueAt(settings, path) ? [[path, null]] : []);
  const changes = plan.load.flatMap((phase, index): [KeyPath, string | null][] => {
    const at = (...keys: KeyPath): KeyPath => [...phasePath(settings, index), ...keys];
    const { rounds, intervalMs, idleMs, timeoutMs = Infinity } = pace;
    const own = {
      requests: `${rounds * (isFlow(phase) ? 1 : phase.routes.length)}`,
      interval: quantity(intervalMs),
      sequential: 'true',
      ...(index === 0 && idleMs !== undefined && { after: quantity(Math.max(idleMs, phase.start.afterMs)) }),
      ...(timeoutMs < phase.timeoutMs && { timeout: quantity(timeoutMs) }),
    };
    return [
      ...SET_ASIDE.flatMap((key) => ifSet(at(key))),
      ...phase.routes.flatMap(({ name = '', weight }) => (weight > 1 ? ifSet(at('mix', name, 'weight')) : [])),
      ...Object.entries(own).map(([key, value]): [KeyPath, string] => [at(key), value]),
    ];
  });
  const deadline = plan.load.length > 0 ? ifSet(['deadline']) : [];
  return Object.fromEntries([...changes, ...deadline].map(([path, value]) => [writeKeyPath(path), value]));
}

/** The number that `step.request` gives to a route's request in one round of one phase. */
export const requestNumber = (
  load: readonly Phase[],
  { phase, route, round }: { readonly phase: number; readonly route?: string; readonly round: number },
  rounds: number,
): number =>
  round +
  rounds *
    sum(
      load.slice(0, phase),
      ({ routes }) => routes.filter(({ name }) => route === undefined || name === route).length,
    );
