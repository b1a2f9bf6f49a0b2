import type { History } from '../../../core/history/history.js';
import { outagesIn } from '../../../engine/services/outages.js';
import type { HttpPlan } from '../plan.js';
import { lostWrites } from './lost.js';
import { trustedWrites } from './trust.js';

/** What an audit that found nothing wrong could not have seen. */
export function auditNotices({ audit }: HttpPlan, history: History): string[] {
  if (!audit || !trustedWrites(history) || lostWrites(history).length > 0) return [];
  const crashed = outagesIn(history).find(({ exited }) => exited);
  if (audit.source === 'effects')
    return crashed
      ? [
          `the effects file shows what the worker wrote, not what ${crashed.service} still has after its fault. Add an audit that reads ${crashed.service}`,
        ]
      : [];
  return !('command' in audit.source) && history.generations.every(({ exit }) => !exit)
    ? [
        'the audit asked the process that took the writes, which may hold them only in memory. Add a fault that replaces the worker',
      ]
    : [];
}
