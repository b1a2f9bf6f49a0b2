/** Wording that the terminal and the page share, for rejected responses and lost writes. */

import { statusName } from '../../core/history/status.js';
import type { InvariantOutcome, Observations, Row } from '../../judge/assessment.js';
import { describeWriteBlame } from '../../judge/loss-group.js';

export function rejectionLines({ rejections = [] }: Pick<Observations, 'rejections'>): [label: string, body: string][] {
  return rejections.map(({ status, route, body }) => [
    [route, statusName(status)].filter(Boolean).join(' '),
    body || '(no body)',
  ]);
}

export function lostWriteRows({ lostWrites = [] }: Pick<Observations, 'lostWrites'>): Row[] {
  return lostWrites.map(({ id, route = null, answeredMs, reused, ...blame }) => ({
    id,
    route,
    answeredMs: Math.round(answeredMs),
    lost: `${describeWriteBlame(blame)}${reused ? '; its id was given again' : ''}`,
  }));
}

/** Follows an invariant's name or outcome. Empty unless it held by its exit code alone, and printed something. */
export const uncomparedOutput = ({ outcome, seen }: InvariantOutcome): string =>
  outcome === 'held' && seen ? ` (${seen}, which was not compared)` : '';
