import { formatDuration, formatNumber } from '../../../../../../core/primitives/format.js';
import type { Run } from '../../../../../run/attempt.js';

/** What became of the items, for a drill's row. */
export function itemFacts({ result: { metrics } }: Run): string[] {
  const { completed, duplicated, stuck, lost, failed, cancelled, redone, recoveryMs } = metrics;
  const counts = [
    [completed, 'done once'],
    [duplicated, 'done twice or more'],
    [stuck, 'never finished'],
    [lost, 'never started'],
    [failed, 'failed'],
    [cancelled, 'cancelled'],
    [redone, `started again${recoveryMs ? ` within ${formatDuration(recoveryMs)}` : ''}`],
  ] as const;
  return counts.flatMap(([count, words]) => (count ? `${formatNumber(count)} ${words}` : []));
}
