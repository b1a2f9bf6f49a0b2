import { minIndex } from 'd3-array';
import { mapDefined } from '../../../core/primitives/amounts.js';
import { highest } from '../../../core/primitives/statistics.js';
import type { Trial } from '../trial.js';

/** The index of the fault that fired nearest to the loss, if the history says when that was. */
export function nearestToLoss(trial: Trial): number | undefined {
  return mapDefined(momentOfLoss(trial), (lossMs) =>
    minIndex(trial.schedule.faults, ({ firedMs }) => Math.abs(firedMs - lossMs)),
  );
}

/** When the last lost write was answered, or else when the first work item that went wrong was begun. */
function momentOfLoss({ run: { experiment, history }, missed }: Trial): number | undefined {
  const { definition, plan } = experiment;
  const { all, detailOf, lostWritesMs } = definition.workItems(plan, history);
  if (missed.some((metric) => metric === 'writesLost')) return highest(lostWritesMs ?? []) ?? undefined;
  const wrong = all.find(({ outcome }) => missed.some((metric) => metric === outcome));
  return wrong && (detailOf(wrong).startsMs?.[0] ?? wrong.plannedMs);
}
