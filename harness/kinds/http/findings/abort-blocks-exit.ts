import { between } from '../../../core/primitives/by-time.js';
import { pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { marginOfStall, stalledStops } from './shared/stops.js';

export const abortBlocksExit: ProcessRule = {
  severity: 'error',
  title: 'After a client has hung up, the drain never ends',
  cause:
    'The drain still waits for the abandoned request, unless a stop with no hang-up needs the kill too: that is never-exits.',
  fix: 'Count a request as over when its connection closes too: in a finally block, or on the "close" event.',
  detail: 'Found when clients hung up before the stop, and the worker then had to be killed with no request left.',
  fixIn: { Node: "Count down in res.on('close'), not in res.on('finish')." },
  recipeIn: ['Node', 'Next.js', 'NestJS'],
  hides: { 'never-exits': 'coarser' },
  needs: 'stop',
  margin: marginOfStall,
  countedIn: ['graceKills'],

  detect(evidence) {
    for (const { generation, stall } of stalledStops(evidence)) {
      const before = between(evidence.history.all('hung-up'), generation.spawnedMs, generation.stopping?.atMs ?? 0);
      const hangUps = before.filter(({ midway }) => midway).length;
      if (hangUps > 0 && stall.idleConnections + stall.streams === 0)
        return `After ${pluralise(hangUps, 'client')} had hung up, the worker ${stall.description}.`;
    }
    return undefined;
  },
};
