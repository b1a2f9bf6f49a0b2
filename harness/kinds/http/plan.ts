import { mib, ms } from '../../core/primitives/amounts.js';
import type { SimAssumptions, WorldNeeds } from '../../core/world/spec.js';
import type { AuditPlan } from '../../engine/audit/schema.js';
import { auditPlan } from '../../engine/audit/schema.js';
import { type FirstStart, firstStartPlan } from '../../engine/first-start/schema.js';
import { isFlow } from '../../engine/load/flows/plan.js';
import { loginPlan } from '../../engine/load/login/schema.js';
import { phasePath, phasePlan } from '../../engine/load/plan.js';
import { keysOf, useOf } from '../../engine/load/route.js';
import { processNeeds } from '../shared/process/needs.js';
import { type ProcessPlan, processPlan, replicasStarted } from '../shared/process/plan.js';
import type { HttpSettings } from './schema.js';

export interface HttpPlan extends ProcessPlan {
  readonly sim: SimAssumptions;
  readonly audit?: AuditPlan;
  readonly firstStart?: FirstStart;
}

export function httpPlan(settings: HttpSettings): HttpPlan {
  const { startup, failedStart, rss } = settings.sim;
  const load = [settings.load].flat().map(phasePlan);
  return {
    ...processPlan(settings, load),
    firstStart: firstStartPlan(settings.firstStart),
    login: loginPlan(settings.login),
    audit: auditPlan(settings.audit, load, settings.worker.effects),
    balanced: replicasStarted(settings) > 1,
    sim: { startupMs: ms(startup), failedStartMs: ms(failedStart), rssMiB: mib(rss) },
  };
}

export function httpNeeds(plan: HttpPlan, settings: HttpSettings): WorldNeeds {
  const { memory } = plan.supervisor;
  const { worker, firstStart } = plan;
  const holdsExchanges =
    firstStart?.does === 'together' || (firstStart?.does === 'kill' && firstStart.after === 'exchanges');
  const needs = processNeeds(
    holdsExchanges ? { ...plan, worker: { ...worker, steps: [...worker.steps, 'services'] } } : plan,
  );
  const source = typeof plan.audit?.source === 'object' ? plan.audit.source : undefined;
  const routes = plan.load.flatMap(({ routes }, index) =>
    routes.map((route, place) => ({ route, path: [...phasePath(settings, index), ...keysOf(route, place)] })),
  );
  const ofLoad = routes.map(({ route, path }) => useOf(route, path));
  const keeping = routes.find(({ route }) => Object.keys(route.step?.keep ?? {}).length > 0);
  return {
    ...needs,
    commands: [...needs.commands, ...(source && 'command' in source ? [{ path: ['audit'], ...source }] : [])],
    requests: [
      ...plan.login.map(({ route, path }) => useOf(route, path)),
      ...ofLoad,
      ...needs.requests,
      ...(source && 'route' in source ? [useOf(source.route, ['audit'])] : []),
      ...(source && 'each' in source && settings.audit?.headers
        ? [...source.each.values()].map(({ route }) => useOf(route, ['audit']))
        : []),
    ],
    loginPath: plan.login.length > 0 ? ['login'] : undefined,
    hasFirstStart: firstStart !== undefined,
    hasFlows: plan.load.some(isFlow),
    keepPath: keeping && [...keeping.path, 'keep'],
    auditPath: plan.audit ? (settings.audit ? ['audit'] : ['worker', 'effects']) : needs.auditPath,
    workerPorts: plan.replicasStarted,
    phases: plan.load.map((phase, index) => ({ ...phase, path: phasePath(settings, index) })),
    statedIds: ofLoad.flatMap(({ request: { headers } }) =>
      Object.entries(headers).flatMap(([name, value]) =>
        /^idempotency-key$/i.test(name) && typeof value === 'string' ? value : [],
      ),
    ),
    sim: { ...plan.sim, limitsRss: memory !== undefined && memory.source !== 'reported' },
  };
}
