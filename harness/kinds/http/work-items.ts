import type { History } from '../../history/history.js';
import type { Request } from '../../history/request-table.js';
import { FELL_TO } from '../../judge/loss-group.js';
import { explainLoss } from '../shared/process/losses.js';
import type { ProcessPlan } from '../shared/process/plan.js';
import type { WorkItems } from '../work-items.js';

export function httpWorkItems({ balanced }: ProcessPlan, history: History): WorkItems<Request> {
  return {
    all: history.requests,
    detailOf(request) {
      const { generation, stage, fellTo } = explainLoss(request, history);
      return {
        how: String(request.cause ?? request.status),
        generation: generation?.number,
        replica: balanced ? generation?.replica : undefined,
        ...(request.outcome !== 'answered' && { stage, why: FELL_TO[fellTo] }),
      };
    },
  };
}
