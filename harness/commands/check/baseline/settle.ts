/** Judges a check's drills against its baseline, which `--accept` first brings up to date. */

import { errorName } from '../../../judge/baseline/error-names.js';
import { INTERRUPTED } from '../../../judge/gap.js';
import { displayPath } from '../../../storage/files/text-file.js';
import type { DrillResult } from '../drill-result.js';
import type { CheckPlan } from '../plan.js';
import { type CheckSummary, summariseCheck } from '../summary.js';
import { against, notCompared, updated } from './compare.js';
import { type Entry, updateEntries } from './file.js';

interface Judged {
  readonly results: DrillResult[];
  readonly summary: Omit<CheckSummary, 'suggestions'>;
}

/** `stored` is what `file` held before the drills ran, if it was there. `drilled` takes no account of that. */
export async function settle(
  { subject, drills, isPartial, notTried, ignore, accept }: CheckPlan,
  drilled: readonly DrillResult[],
  file: string,
  stored: readonly Entry[] | undefined,
  interrupted: boolean,
): Promise<Judged> {
  const before = stored ?? [];
  const unknown = notCompared(before, drilled).map(
    (entry) => `whether the accepted ${errorName(entry)} is gone from ${entry.drill}`,
  );
  const judgedWith = (accepted: readonly Entry[]): Judged => {
    const results = against(accepted, drilled, before);
    const soFar = summariseCheck(subject.kind, results, [...unknown, ...notTried], ignore);
    // An abort between two drills leaves no partial run to keep the check from passing.
    const unfinished = results.length < drills.length && (soFar.verdict === 'pass' || results.length === 0);
    return { results, summary: unfinished ? { ...soFar, ...INTERRUPTED } : soFar };
  };

  const found = updated(before, drilled);
  const whyNotWritten = (): string | undefined => {
    if (interrupted) return INTERRUPTED.reason;
    const { verdict, reason } = judgedWith(found).summary;
    if (verdict !== 'pass') return `accepting would not make the check pass (${reason})`;
    // An empty file would claim that the other drills find nothing.
    return !stored && found.length === 0 && isPartial ? 'no error was found, and not every drill ran' : undefined;
  };
  const reason = accept && whyNotWritten();
  const written = accept && reason === undefined;
  if (written) await updateEntries(file, (entries) => updated(entries, drilled));

  const { results, summary } = judgedWith(written ? found : before);
  return {
    results,
    summary: { ...summary, baseline: (stored ?? accept) && { file: displayPath(file), written, reason } },
  };
}
