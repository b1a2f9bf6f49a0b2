/** What each kind of experiment puts on a timeline. */

import type { Experiment } from '../experiment/experiment.js';
import type { KindName } from '../experiment/names.js';
import type { History } from '../history/history.js';
import type { Request } from '../history/request-table.js';
import { jobWorkItems } from '../kinds/jobs/work-items.js';
import { queueWorkItems } from '../kinds/queue/work-items.js';
import { scheduleWorkItems } from '../kinds/schedule/work-items.js';
import { explainLoss, FELL_TO } from '../kinds/shared/process/losses.js';
import type { WorkItems } from '../kinds/work-items.js';

const UNITS: { readonly [Kind in KindName]: (experiment: Experiment<Kind>, history: History) => WorkItems } = {
  http: ({ balanced }, history): WorkItems<Request> => ({
    all: history.requests,
    detailOf(request) {
      const { generation, stage, fellTo } = explainLoss(request, history);
      const how = String(request.cause ?? request.status);
      return {
        how,
        generation: generation?.number,
        replica: balanced ? generation?.replica : undefined,
        ...(request.outcome !== 'answered' && { stage, why: FELL_TO[fellTo] }),
      };
    },
  }),
  jobs: jobWorkItems,
  queue: queueWorkItems,
  schedule: scheduleWorkItems,
};

export function workItemsOf<Kind extends KindName>(experiment: Experiment<Kind>, history: History): WorkItems {
  return UNITS[experiment.kind](experiment, history);
}
