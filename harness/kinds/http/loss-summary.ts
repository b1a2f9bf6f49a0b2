/** The lost requests as a result gives them: in groups, in a sentence, and one by one. */

import { statusName } from '../../core/history/status.js';
import { countRequests, formatList, formatNumber, requestsWere } from '../../core/primitives/format.js';
import { describeBlame, type LossGroup } from '../../judge/loss-group.js';
import type { Loss } from '../shared/process/losses.js';

/** What happened to the load, in a sentence. */
export function summariseLoad(sent: number, groups: readonly LossGroup[]): string {
  if (sent === 0) return 'No request was sent.';
  if (groups.length === 0)
    return sent === 1 ? 'The one request was answered.' : `All ${countRequests(sent)} were answered.`;
  const counts = new Map<string, number>();
  for (const { outcome, status, count, ...blame } of groups) {
    const description = `${outcome}${status === undefined ? '' : ` with ${statusName(status)}`} ${describeBlame(blame)}`;
    counts.set(description, (counts.get(description) ?? 0) + count);
  }
  const parts = [...counts].map(
    ([description, count], index) => `${index === 0 ? requestsWere(count) : formatNumber(count)} ${description}`,
  );
  return `${formatList(parts)}.`;
}

/** Largest first. */
export function groupLosses(losses: Iterable<Loss>): LossGroup[] {
  const groups = new Map<string, LossGroup & { count: number }>();
  for (const { request, fellTo, service, stage } of losses) {
    const { cause, status } = request;
    const key = `${cause ?? status} ${fellTo} ${service} ${stage}`;
    const outcome = cause ? 'dropped' : 'rejected';
    const group = groups.get(key) ?? { count: 0, outcome, cause, status, stage, fellTo, service };
    group.count++;
    groups.set(key, group);
  }
  return [...groups.values()].sort((a, b) => b.count - a.count);
}

export function* lossRecords(losses: Iterable<Loss>): Iterable<object> {
  for (const loss of losses) {
    const { id, outcome, cause, status, replica, route, flow, plannedMs, endedMs } = loss.request;
    const { stage, fellTo, service } = loss;
    const generation = loss.generation?.number ?? null;
    yield { id, outcome, cause, status, stage, replica, generation, fellTo, service, route, flow, plannedMs, endedMs };
  }
}
