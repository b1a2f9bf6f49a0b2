/** What the audit adds to the assessment of a run. */

import type { History } from '../../../core/history/history.js';
import { formatList, formatNumber, pluralise } from '../../../core/primitives/format.js';
import { tally } from '../../../core/primitives/statistics.js';
import type { WriteOutcome } from '../../../engine/audit/writes.js';
import { writeIds } from '../../../engine/load/write-ids.js';
import type { Assessment } from '../../../judge/assessment.js';
import { unprovenIf } from '../../../judge/objection.js';
import { lostWrites } from './lost.js';
import { WRITE_METRICS } from './metrics.js';
import { trustedWrites, whyAuditIsUntrusted } from './trust.js';

/** A result lists this many. losses.ndjson has them all. */
const MOST_LISTED = 1000;
const OF_THE_AUDIT = [...Object.keys(WRITE_METRICS), 'confirmed-write-lost', 'write-unconfirmed'];

const WORDS: Readonly<Record<WriteOutcome, string>> = {
  lost: 'lost (answered, not stored)',
  repeated: 'repeated (stored more than once)',
  unconfirmed: 'unconfirmed (stored, not answered)',
  failed: 'neither answered nor stored',
  kept: 'kept',
};

export interface WritesAssessment extends Pick<Assessment, 'metrics' | 'lostWrites' | 'objections'> {
  readonly summary?: string;
  records(): Iterable<object>;
}

export function assessWrites(history: History): WritesAssessment {
  const [began] = history.all('audit-began');
  if (!began) return { metrics: {}, objections: [], records: () => [] };
  const writes = trustedWrites(history);
  if (!writes) {
    const metrics = Object.fromEntries(Object.keys(WRITE_METRICS).map((name) => [name, null]));
    return { metrics, objections: unprovenIf(whyAuditIsUntrusted(history), OF_THE_AUDIT), records: () => [] };
  }

  const counts = tally(writes.map(({ outcome }) => outcome));
  const count = (outcome: WriteOutcome): number => counts.get(outcome) ?? 0;
  const idOf = writeIds(began.runId);
  const lost = lostWrites(history).map(({ write: { number, request }, fellTo, service }) => ({
    id: idOf(number),
    route: request.route,
    answeredMs: request.endedMs,
    fellTo,
    service,
  }));
  const wasTested = writes.some(({ request }) => request.outcome === 'answered');
  return {
    metrics: {
      writes: writes.length,
      writesKept: count('kept'),
      writesLost: count('lost'),
      writesRepeated: count('repeated'),
      writesUnconfirmed: count('unconfirmed'),
      writesFailed: count('failed'),
    },
    summary: summarise(writes.length, counts),
    lostWrites: lost.take(MOST_LISTED),
    objections: unprovenIf(wasTested ? undefined : 'no write was answered, so the audit has tested nothing'),
    *records() {
      for (const { id, ...rest } of lost) yield { write: id, outcome: 'lost', ...rest };
      for (const { number, outcome, request, timesStored } of writes)
        if (outcome === 'repeated' || outcome === 'unconfirmed')
          yield { write: idOf(number), outcome, route: request.route, plannedMs: request.plannedMs, timesStored };
    },
  };
}

function summarise(total: number, counts: ReadonlyMap<WriteOutcome, number>): string | undefined {
  if (total === 0) return undefined;
  if (counts.get('kept') === total)
    return total === 1 ? 'The one write was stored once.' : `All ${formatNumber(total)} writes were stored once.`;
  const parts = (Object.keys(WORDS) as WriteOutcome[])
    .filter((outcome) => counts.has(outcome))
    .map(
      (outcome, index) =>
        `${index === 0 ? pluralise(counts.get(outcome) ?? 0, 'was', 'were') : formatNumber(counts.get(outcome) ?? 0)} ${WORDS[outcome]}`,
    );
  return `Of ${pluralise(total, 'write')}, ${formatList(parts)}.`;
}
