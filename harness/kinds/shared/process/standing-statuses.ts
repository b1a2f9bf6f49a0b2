/** The statuses that a worker gives with no fault, and that a later fault therefore did not cause. */

import { TIME_STEP_MS } from '../../../core/history/events.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import type { Request } from '../../../core/history/request-table.js';
import { firstFrom } from '../../../core/primitives/by-time.js';
import { memoise } from '../../../core/primitives/memoise.js';

/** When the first fault or signal after the generation's spawn came. */
const undisturbedUntilMs = ({ spawnedMs, signals }: GenerationRecord, history: History): number =>
  Math.min(
    firstFrom(history.all('fault-fired'), spawnedMs + TIME_STEP_MS)?.atMs ?? Infinity,
    signals[0]?.atMs ?? Infinity,
  );

export function hasStandingStatus({ route, status }: Request, generation: GenerationRecord, history: History): boolean {
  if (status === undefined) return false;
  const { byGeneration, anyAnswered } = routesIn(history);
  // A worker that never answers is no different from one start to the next.
  const records = anyAnswered ? [byGeneration.get(generation)] : [...byGeneration.values()];
  return records.some((routes) => routes?.get(route)?.statuses.has(status));
}

interface RouteRecord {
  answered: boolean;
  readonly statuses: Set<number>;
}

const routesIn = memoise((history: History) => {
  const byGeneration = new Map<GenerationRecord, Map<string | undefined, RouteRecord>>();
  let anyAnswered = false;
  for (const request of history.requests) {
    const { outcome, status, route, sentMs, endedMs } = request;
    anyAnswered ||= outcome === 'answered';
    const generation = history.generationOf(request);
    if (status === undefined || !generation) continue;
    if (sentMs < (generation.upMs ?? Infinity) || endedMs >= undisturbedUntilMs(generation, history)) continue;
    const routes = byGeneration.get(generation) ?? new Map<string | undefined, RouteRecord>();
    const record = routes.get(route) ?? { answered: false, statuses: new Set() };
    byGeneration.set(generation, routes.set(route, record));
    if (outcome === 'rejected') record.statuses.add(status);
    // What ends with the first answer was part of the start.
    else if (!record.answered) record.statuses.clear();
    record.answered ||= outcome === 'answered';
  }
  return { byGeneration, anyAnswered };
});
