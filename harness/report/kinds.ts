/** What each kind of experiment puts on a timeline. */

import type { Experiment } from '../experiment/experiment.js';
import type { KindName } from '../experiment/vocabulary.js';
import { jobWorkItems } from '../jobs/units.js';
import type { History } from '../judge/ledger.js';
import { explainLoss, FELL_TO } from '../judge/losses.js';
import type { Request } from '../judge/request-table.js';
import { queueWorkItems } from '../models/queue/units.js';
import { scheduleWorkItems } from '../models/schedule/units.js';
import type { WorkItems } from './units.js';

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
