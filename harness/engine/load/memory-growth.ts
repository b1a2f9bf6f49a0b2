/** What the worker's memory says about going on with a phase of clients. */

import { collectorSlackMiB, type MemoryPoint, type MemoryTrend, memoryTrend } from '../../core/history/memory-trend.js';
import type { RunContext } from './run-context.js';

/** More clients join only until memory has risen by this much, or by this share of what a limit leaves. */
const ROOM = { mib: 64, share: 0.25 } as const;
/** Growth beyond this needs no more proof, and could harm the machine. */
const MOST_GROWTH_MIB = 512;
/** A generous figure for what one open request takes. */
const MIB_PER_CLIENT = 1 / 8;
/** With fewer requests than this, every runtime is still warming up. */
const LEAST_REQUESTS = 500;
/** A heap grows in steps, so memory must stay level for as many requests again, up to this many. */
const MOST_LEVEL_REQUESTS = 10_000;

/** While garbage can explain all the growth, a rise must stand out from the swings of the collector. */
export const mayBeLeak = ({ rose, from, to, swingMiB, unexplainedMiB }: MemoryTrend): boolean =>
  rose && to.mib - from.mib > (unexplainedMiB > 0 ? swingMiB / 2 : swingMiB);

export class GrowthWatch {
  /** More requests at once would not take much memory. */
  hasRoom = true;
  /** More requests could show a leak. */
  isSuspect = false;
  isExcessive = false;
  readonly stop: () => void;

  constructor({ world, plan, tracker, replicaSet }: RunContext, clients: () => number) {
    const limitMiB = plan.supervisor.memory?.limitMiB ?? Infinity;
    const byGeneration = new Map<number, MemoryPoint[]>();
    const answeredBefore = tracker.answered;
    let suspectUntil = 0;

    this.stop = world.journal.on('measured', ({ generation, rssMiB: mib, peak }) => {
      const points = byGeneration.get(generation) ?? [];
      const requests = tracker.answered - answeredBefore;
      if (peak || points.at(-1)?.requests === requests) return;
      byGeneration.set(generation, points);
      points.push({ requests, mib });

      const { runtime } = replicaSet.all[0]?.supervisor ?? {};
      const startMiB = points[0]?.mib ?? mib;
      const [grownMiB, slackMiB] = [mib - startMiB, collectorSlackMiB(runtime, startMiB)];
      this.hasRoom &&= grownMiB < Math.min(ROOM.mib, ROOM.share * (limitMiB - startMiB));
      this.isExcessive ||= grownMiB > slackMiB + MOST_GROWTH_MIB;
      const harmlessMiB = requests < LEAST_REQUESTS ? slackMiB : Math.min(slackMiB, clients() * MIB_PER_CLIENT);
      const trend = grownMiB > harmlessMiB ? memoryTrend(points, runtime) : undefined;
      if (trend && mayBeLeak(trend)) suspectUntil = requests + Math.min(requests, MOST_LEVEL_REQUESTS);
      this.isSuspect = requests < suspectUntil;
    });
  }
}
