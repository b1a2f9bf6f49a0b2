import { sum } from 'd3-array';
import * as z from 'zod';
import { LIMITS } from '../../core/config/limits.js';
import { addIssue, keysGiven, section } from '../../core/config/objects.js';
import { oneOf, positiveDuration, sizeLimit } from '../../core/config/scalars.js';
import { suggest } from '../../core/primitives/suggest.js';
import { invariants } from '../../engine/audit/invariants/schema.js';
import { audit } from '../../engine/audit/schema.js';
import { faults } from '../../engine/faults/schema.js';
import {
  checkFirstStart,
  type FirstStartSettings,
  firstStart,
  firstStartPlan,
} from '../../engine/first-start/schema.js';
import { isFlow } from '../../engine/load/flows/plan.js';
import { login } from '../../engine/load/login/schema.js';
import { phasePlan } from '../../engine/load/plan.js';
import { load } from '../../engine/load/schema.js';
import { serviceKeys } from '../../engine/services/schema.js';
import type { ProtocolSettings } from '../../engine/supervisor/protocol-settings.js';
import { supervisor } from '../../engine/supervisor/schema.js';
import { worker } from '../../engine/supervisor/worker-schema.js';
import { expectKeys } from '../../judge/expect-schema.js';
import { checkSection } from '../shared/check-section.js';
import { commonKeys } from '../shared/common-keys.js';
import { checkProcessSettings } from '../shared/process/check-settings.js';
import { checkInvariants } from '../shared/process/invariants.js';
import type { ProcessSettings } from '../shared/process/plan.js';
import type { RequestSections } from './check-placeholders.js';
import { checkPlaceholders } from './check-placeholders.js';
import { checkAgainstProtocol } from './check-protocol.js';
import { FLOW_METRICS } from './flows/metrics.js';
import { HTTP_METRICS } from './metrics.js';
import { checkAudit } from './writes/check-audit.js';

export function httpSchema(findingCodes: readonly string[]) {
  const expect = section(expectKeys(HTTP_METRICS, findingCodes));

  const sim = section({
    startup: positiveDuration.prefault('90ms').describe('From spawn to listening.'),
    failedStart: positiveDuration.prefault('30ms').describe('From spawn to exit, for a worker that never starts.'),
    rss: sizeLimit.prefault('48MiB').describe('The RSS of a worker that holds nothing.'),
    expect: expect.optional().describe('Metrics that hold only in the simulated world.'),
  });

  return section({
    ...commonKeys('http'),
    ...serviceKeys,
    worker: worker.describe('The program under test.'),
    supervisor: supervisor.prefault({}).describe('How the worker is restarted, stopped and watched.'),
    firstStart: firstStart.optional().describe("What is done to the worker's first start, before the load."),
    login: login
      .optional()
      .describe('Requests to send in order once the worker is ready. They are not counted as load.'),
    load: load.describe('The requests to send: one phase, or a list of phases.'),
    faults: faults.describe('What is done to the worker, and when.'),
    audit: audit
      .optional()
      .describe('How to read what is stored, after the faults. It is searched for the id of each write.'),
    invariants,
    deadline: positiveDuration.optional().describe('Cuts the run off. By default, worked out from the other settings.'),
    expect: expect.optional().describe('What must hold for the run to pass.'),
    varies: z
      .array(oneOf(Object.keys(HTTP_METRICS)))
      .nullish()
      .describe('Metrics that honestly depend on the machine.'),
    check: checkSection().optional().describe('Options of `exitdrill check --experiment`. No other command uses them.'),
    sim: sim.prefault({}).describe('What the simulated world assumes.'),
  }).superRefine(checkHttp);
}

function checkHttp(
  settings: ProcessSettings &
    RequestSections & {
      readonly worker: ProtocolSettings;
      readonly expect?: object;
      readonly firstStart?: FirstStartSettings;
    },
  context: z.RefinementCtx,
): void {
  const { memory } = settings.supervisor;
  checkProcessSettings(settings, true, context);
  const phases = [settings.load].flat().map(phasePlan);
  const beforeReady =
    'cannot be asked before a load that does not wait for the worker. Use a command, or remove load.start.';
  checkInvariants(settings, phases[0]?.start.on === 'launch' ? beforeReady : undefined, context);
  checkFirstStart(
    firstStartPlan(settings.firstStart),
    {
      replicas: settings.worker.replicas,
      hasServices: Object.keys(settings.services ?? {}).length > 0,
      loadAwaitsWorker: phases[0]?.start.on === 'ready',
    },
    context,
  );
  checkPlaceholders(settings, context);
  checkAgainstProtocol(settings, context);
  // A misspelt {id} would only be reported again.
  if (context.issues.length === 0) checkAudit(settings, context);
  if (memory?.source === 'reported' && !settings.worker.fixture) {
    addIssue(context, 'only the fixture reports its memory. Use rss.', 'supervisor', 'memory', 'source');
  }
  const routes = phases.flatMap((phase) => phase.routes.flatMap(({ name }) => name ?? []));
  settings.faults?.forEach(({ when, stopDuring }, index) => {
    for (const [route, ...path] of [
      [when.route, 'when', 'route'],
      [stopDuring, 'stopDuring'],
    ] as const)
      if (route !== undefined && !routes.includes(route))
        addIssue(
          context,
          `the load has no route "${route}". ${suggest(route, routes, 'Name its requests under load.mix, or give a step of load.flow that name.')}`,
          'faults',
          index,
          ...path,
        );
    if (when.enqueued) addIssue(context, 'applies only to kind: jobs. Remove it.', 'faults', index, 'when', 'enqueued');
    if (when.inFlight === 'all' && ![settings.load].flat().some(({ burst }) => burst !== undefined))
      addIssue(
        context,
        'means the first burst, and load has none. Write a number.',
        'faults',
        index,
        'when',
        'inFlight',
      );
    if ((when.done ?? when.started) !== undefined && !settings.worker.effects) {
      addIssue(context, 'counts effects, and none are read. Add effects: true under worker.', 'faults', index, 'when');
    }
  });
  if (!phases.some(isFlow))
    for (const metric of keysGiven<string>(settings.expect ?? {}, Object.keys(FLOW_METRICS)))
      addIssue(context, 'counts flows, and the load has none. Add flow to a phase.', 'expect', metric);
  const requests = sum(phases, (phase) => phase.requests * (isFlow(phase) ? phase.routes.length : 1));
  if (requests > LIMITS.requests)
    addIssue(
      context,
      `comes to ${requests} requests, over the limit of ${LIMITS.requests}. Lower the rate or the duration.`,
      'load',
    );
}

export type HttpSettings = z.output<ReturnType<typeof httpSchema>>;
