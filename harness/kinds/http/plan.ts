import { phasePath, phasePlan } from '../../load/plan.js';
import { mib, ms } from '../../primitives/amounts.js';
import type { SimAssumptions, WorldNeeds } from '../../world/spec.js';
import { processNeeds } from '../shared/process/needs.js';
import { type ProcessPlan, processPlan } from '../shared/process/plan.js';
import { type HttpSettings, replicasStarted } from './schema.js';

export interface HttpPlan extends ProcessPlan {
  readonly sim: SimAssumptions;
}

export function httpPlan(settings: HttpSettings): HttpPlan {
  const { startup, failedStart, rss } = settings.sim;
  const load = [settings.load].flat().map(phasePlan);
  return {
    ...processPlan(settings, load),
    balanced: replicasStarted(settings) > 1,
    sim: { startupMs: ms(startup), failedStartMs: ms(failedStart), rssMiB: mib(rss) },
  };
}

export function httpNeeds(plan: HttpPlan, settings: HttpSettings): WorldNeeds {
  const { memory } = plan.supervisor;
  return {
    ...processNeeds(plan),
    workerPorts: replicasStarted(settings),
    phases: plan.load.map((phase, index) => ({ ...phase, path: phasePath(settings, index) })),
    statedIds: plan.load.flatMap(({ request: { headers } }) =>
      Object.entries(headers).flatMap(([name, value]) =>
        /^idempotency-key$/i.test(name) && typeof value === 'string' ? value : [],
      ),
    ),
    sim: { ...plan.sim, limitsRss: memory !== undefined && memory.source !== 'reported' },
  };
}
