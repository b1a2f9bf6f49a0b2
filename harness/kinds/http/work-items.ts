import type { History } from '../../core/history/history.js';
import type { Request } from '../../core/history/request-table.js';
import { statusName } from '../../core/history/status.js';
import { describeBlame } from '../../judge/loss-group.js';
import { explainLoss } from '../shared/process/losses.js';
import type { ProcessPlan } from '../shared/process/plan.js';
import type { WorkItems } from '../work-items.js';
import { lostWrites } from './writes/lost.js';
import { trustedWrites } from './writes/trust.js';

export function httpWorkItems({ balanced }: ProcessPlan, history: History): WorkItems<Request> {
  return {
    all: history.requests,
    lostWritesMs: trustedWrites(history) && lostWrites(history).map(({ write }) => write.request.endedMs),
    detailOf(request) {
      const { generation, stage, ...blame } = explainLoss(request, history);
      return {
        how: statusName(request.cause ?? request.status),
        route: request.route,
        generation: generation?.number,
        replica: balanced ? generation?.replica : undefined,
        ...(request.outcome !== 'answered' && { stage, why: describeBlame(blame) }),
      };
    },
  };
}
