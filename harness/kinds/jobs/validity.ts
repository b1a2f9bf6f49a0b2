import { VERBS } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';
import { formatDuration, pluralise } from '../../core/primitives/format.js';
import { highest, percentile } from '../../core/primitives/statistics.js';
import type { OfEvidence } from '../../judge/objection.js';
import { type ItemResult, timesOf } from './item-tracker.js';
import type { JobsPlan } from './plan.js';

/** Why the item results cannot be trusted, so that a typo is not reported as lost work. */
export function whyInvalid(history: History, results: readonly ItemResult[]): OfEvidence | undefined {
  const type = 'invalid';
  const [garbled] = history.all('garbled');
  if (garbled) {
    const seen = `the effects file cannot be read: ${garbled.why}. Append whole lines of the form "${VERBS.join('|')} ID"`;
    return { type, seen, timingIndependent: true };
  }

  const hasEnqueued = history.all('enqueued').length > 0;
  const undeclared = results.find(({ declared }) => !declared);
  const naming = 'List the ids in enqueue.items (a number N stands for 1 to N), or log "queued ID" for each';
  if (undeclared) {
    const seen = `a worker logged the item "${undeclared.id}", which was never said to be enqueued. ${naming}`;
    // An enqueue command that is still running may be about to log the item.
    return { type, seen, timingIndependent: hasEnqueued };
  }
  if (results.length === 0) return { type, seen: `no item was enqueued. ${naming}` };
  return hasEnqueued
    ? undefined
    : { type, seen: 'the enqueue command was still running at the deadline. Raise deadline' };
}

/** Why unfinished items are neither lost nor stuck. */
export function whyUnfinished(plan: JobsPlan, history: History, results: readonly ItemResult[]): string | undefined {
  const unfinished = results.filter(({ outcome }) => outcome === 'stuck' || outcome === 'lost').length;
  if (unfinished === 0 || !wasStillWorking(plan, history, results)) return undefined;
  return `the workers were still making progress at the deadline of ${formatDuration(plan.allowedMs)}, with ${pluralise(unfinished, 'item')} to go. Raise deadline`;
}

/** Whether some item first started or finished shortly before the deadline, relative to the time that a typical item takes. */
function wasStillWorking({ allowedMs }: JobsPlan, history: History, results: readonly ItemResult[]): boolean {
  const firstsMs = results.flatMap((result) =>
    [timesOf(result, 'start')[0] ?? [], timesOf(result, 'done')[0] ?? []].flat(),
  );
  const tookMs = results.flatMap(({ lines: [start, done, more] }) =>
    start && done?.verb === 'done' && !more ? done.atMs - start.atMs : [],
  );
  const deadlineMs = (history.all('phase-began')[0]?.atMs ?? 0) + allowedMs;
  const ordinaryMs = percentile(tookMs, 0.5) ?? 0;
  return deadlineMs - (highest(firstsMs) ?? -Infinity) < Math.max(allowedMs / 10, 1.5 * ordinaryMs);
}
