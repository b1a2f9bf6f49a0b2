/** What each kind of experiment puts on a timeline. */

import type { Experiment } from '../experiment/experiment.js';
import type { KindName } from '../experiment/vocabulary.js';
import { itemUnits } from '../jobs/units.js';
import type { Ledger } from '../judge/ledger.js';
import { explainLoss, FELL_TO } from '../judge/losses.js';
import type { Request } from '../judge/request-table.js';
import { messageUnits } from '../models/queue/units.js';
import { runUnits } from '../models/schedule/units.js';
import type { Units } from './units.js';

const UNITS: { readonly [Kind in KindName]: (experiment: Experiment<Kind>, ledger: Ledger) => Units } = {
  http: ({ balanced }, ledger): Units<Request> => ({
    all: ledger.requests,
    detailOf(request) {
      const { life, stage, fellTo } = explainLoss(request, ledger);
      const how = String(request.cause ?? request.status);
      return {
        how,
        generation: life?.generation,
        replica: balanced ? life?.replica : undefined,
        ...(request.outcome !== 'answered' && { stage, why: FELL_TO[fellTo] }),
      };
    },
  }),
  jobs: itemUnits,
  queue: messageUnits,
  schedule: runUnits,
};

export function unitsOf<Kind extends KindName>(experiment: Experiment<Kind>, ledger: Ledger): Units {
  return UNITS[experiment.kind](experiment, ledger);
}
