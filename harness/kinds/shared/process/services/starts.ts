/** What became of the workers that were started while a service was away. */

import { failedToStart } from '../../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../../core/history/history.js';
import { formatDuration } from '../../../../core/primitives/format.js';
import { memoise } from '../../../../core/primitives/memoise.js';
import { lastOutage, type Outage } from '../../../../engine/services/outages.js';
import type { Evidence } from '../evidence.js';
import { exitedByItself } from '../fell-to.js';
import { outageBehindExit } from '../service-blame.js';

const outageAtSpawn = ({ spawnedMs }: GenerationRecord, history: History): Outage | undefined =>
  lastOutage(history, spawnedMs, spawnedMs);

/** The outage in which the generation was started, if it then exited by itself. It may have been ready, but got no work. */
export function outageBehindFailedStart(generation: GenerationRecord, history: History): Outage | undefined {
  const { exit } = generation;
  const outage = outageAtSpawn(generation, history);
  if (!outage || !exit || !exitedByItself(generation, history)) return undefined;
  if (gotWork(history).has(generation)) return undefined;
  return failedToStart(generation) || outageBehindExit(exit, history) === outage ? outage : undefined;
}

/** The generations that were up, and got a request or began an item. */
const gotWork = memoise(
  (history: History): ReadonlySet<GenerationRecord | undefined> =>
    new Set(
      [
        ...history.requests
          .filter(({ writtenMs }) => writtenMs !== undefined)
          .map((request) => history.generationOf(request)),
        ...history.all('effect').flatMap(({ verb, atMs }) => (verb === 'start' ? history.generationAt(atMs) : [])),
      ].filter((generation) => generation?.upMs !== undefined),
    ),
);

/** Describes a worker that waited for a service as it started, and was still waiting long after that was back. */
export function startThatNeverEnded({ history, plan }: Evidence): string | undefined {
  for (const generation of history.services.size > 0 ? history.generations : []) {
    const outage = generation.upMs === undefined && !generation.exit && outageAtSpawn(generation, history);
    if (!outage || outage.toMs > history.endMs) continue;
    const waitedMs = history.endMs - outage.toMs;
    if (history.ending?.reason === 'never-ready' || waitedMs >= plan.worker.ready.timeoutMs)
      return `The worker was started while ${outage.service} was away, and was still not ready ${formatDuration(waitedMs)} after ${outage.service} was back.`;
  }
  return undefined;
}
