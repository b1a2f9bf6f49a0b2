import type { History } from '../../../core/history/history.js';
import type { Request } from '../../../core/history/request-table.js';
import { highest, lowest } from '../../../core/primitives/statistics.js';
import { writesIn } from '../../../engine/audit/writes.js';
import { lostWrites } from './lost.js';

/** Which of the writes that were answered before a fault are gone. That tells the causes of a loss apart. */
export interface LossPattern {
  /** Of the routes that lost any. */
  readonly keptFromBefore: number;
  /** How long before its fault the oldest lost write was answered. */
  readonly oldestLeadMs: number;
  readonly toService: boolean;
  /** Every process that is blamed exited with a code, so no signal cut one of its writes short. */
  readonly toOrderlyExit: boolean;
  /** Every lost write was answered while another replica was running, which may have written over it. */
  readonly besideAnotherReplica: boolean;
}

/** Undefined if a write was lost with no fault to blame. */
export function lossPattern(history: History): LossPattern | undefined {
  const lost = lostWrites(history);
  if (lost.length === 0 || lost.some(({ fellAtMs }) => fellAtMs === undefined)) return undefined;
  const faultMs = highest(lost.map(({ fellAtMs = 0 }) => fellAtMs)) ?? 0;
  const routes = new Set(lost.map(({ write }) => write.request.route));
  const kept = writesIn(history)?.filter(
    ({ request, timesStored }) =>
      timesStored > 0 && request.outcome === 'answered' && request.endedMs < faultMs && routes.has(request.route),
  );
  const keptFromBefore = kept?.length ?? 0;
  return {
    keptFromBefore,
    // A fault that left nothing may also have taken what an earlier fault is blamed for.
    oldestLeadMs:
      keptFromBefore === 0
        ? faultMs - (lowest(lost.map(({ write }) => write.request.endedMs)) ?? 0)
        : (highest(lost.map(({ write, fellAtMs = 0 }) => fellAtMs - write.request.endedMs)) ?? 0),
    toService: lost.some(({ service }) => service !== undefined),
    toOrderlyExit: !lost.some(
      ({ fellTo, write }) => fellTo !== 'stop' || history.generationOf(write.request)?.exit?.signal !== null,
    ),
    besideAnotherReplica: !lost.some(({ write }) => !anotherReplicaRan(write.request, history)),
  };
}

const anotherReplicaRan = ({ replica = 1, endedMs }: Request, { generations }: History): boolean =>
  generations.some(
    (other) => other.replica !== replica && other.spawnedMs <= endedMs && endedMs < (other.exit?.atMs ?? Infinity),
  );
