/** What the audit adds to the assessment of a run. */

import type { History } from '../../../core/history/history.js';
import { formatList, formatNumber, pluralise } from '../../../core/primitives/format.js';
import type { LazyList } from '../../../core/primitives/lazy-list.js';
import { tally } from '../../../core/primitives/statistics.js';
import type { Write, WriteOutcome } from '../../../engine/audit/writes.js';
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
  unknown: 'not looked for (no answer gave an id)',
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
    const metrics = Object.fromEntries(
      Object.keys(WRITE_METRICS).flatMap((name) => (name === 'writesUnknown' ? [] : [[name, null]])),
    );
    return { metrics, objections: unprovenIf(whyAuditIsUntrusted(history), OF_THE_AUDIT), records: () => [] };
  }

  const counts = tally(writes.map(({ outcome }) => outcome));
  const count = (outcome: WriteOutcome): number => counts.get(outcome) ?? 0;
  const idOf = writeIds(began.runId);
  const lost = lostWrites(history).map(({ write: { number, request, serverId, reused }, fellTo, service }) => ({
    id: serverId ?? idOf(number),
    ...(reused && { reused }),
    route: request.route,
    answeredMs: request.endedMs,
    fellTo,
    service,
  }));
  const [audited] = history.all('audited');
  const seesUnanswered = audited?.unknown === undefined;
  const seesCopies = seesUnanswered && !audited?.readBack;
  const ifSeen = (sees: boolean, outcome: WriteOutcome): number | null =>
    sees ? count(outcome) : count(outcome) || null;
  return {
    metrics: {
      writes: writes.length,
      writesKept: count('kept'),
      writesLost: count('lost'),
      writesRepeated: ifSeen(seesCopies, 'repeated'),
      writesUnconfirmed: ifSeen(seesUnanswered, 'unconfirmed'),
      writesFailed: ifSeen(seesUnanswered, 'failed'),
      ...(!seesUnanswered && { writesUnknown: count('unknown') }),
    },
    summary: summarise(writes.length, counts, seesCopies ? 'stored once' : 'stored'),
    lostWrites: lost.take(MOST_LISTED),
    objections: unprovenIf(whyUntested(writes)),
    *records() {
      for (const { id, ...rest } of lost) yield { write: id, outcome: 'lost', ...rest };
      for (const { number, outcome, request, timesStored } of writes)
        if (outcome === 'repeated' || outcome === 'unconfirmed')
          yield { write: idOf(number), outcome, route: request.route, plannedMs: request.plannedMs, timesStored };
    },
  };
}

function whyUntested(writes: LazyList<Write>): string | undefined {
  const answered = writes.filter(({ request }) => request.outcome === 'answered');
  const unsought = answered.filter(({ outcome }) => outcome === 'unknown').length;
  if (unsought > 0)
    return `${pluralise(unsought, 'write was', 'writes were')} answered without a value to keep, and could not be looked for`;
  return answered.length > 0 ? undefined : 'no write was answered, so the audit has tested nothing';
}

function summarise(total: number, counts: ReadonlyMap<WriteOutcome, number>, stored: string): string | undefined {
  if (total === 0) return undefined;
  if (counts.get('kept') === total)
    return total === 1 ? `The one write was ${stored}.` : `All ${formatNumber(total)} writes were ${stored}.`;
  const parts = (Object.keys(WORDS) as WriteOutcome[])
    .filter((outcome) => counts.has(outcome))
    .map(
      (outcome, index) =>
        `${index === 0 ? pluralise(counts.get(outcome) ?? 0, 'was', 'were') : formatNumber(counts.get(outcome) ?? 0)} ${WORDS[outcome]}`,
    );
  return `Of ${pluralise(total, 'write')}, ${formatList(parts)}.`;
}
