/** What a check will run. Bad input is refused here, before anything starts. */

import { problemAt } from '../../core/config/problems.js';
import { shownCommand } from '../../core/config/secrets/settings.js';
import { mapDefined } from '../../core/primitives/amounts.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { GRPC_HEALTH_CHECK } from '../../core/world/protocol.js';
import { portIn } from '../../engine/supervisor/worker-schema.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { Imported } from '../../kinds/experiment/imported.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { CHECK_DEFAULTS, type GivenOptions } from '../../kinds/http/check-options.js';
import { checkRunnable } from '../run/worlds.js';
import type { BaseExperiment } from './base-experiment.js';
import { baseOf, withRequestOptions } from './base-experiment.js';
import { nameOfCommand, nameOfExperiment } from './baseline/name.js';
import type { CheckTarget, ServerOptions } from './check-target.js';
import { DRILLS } from './drills/index.js';
import { pid1Coverage } from './pid1-coverage.js';
import { drillSettings } from './run-drill.js';
import { prepareToSaveDrills } from './save.js';
import { withSection } from './section.js';
import { type DrillSelection, ignoredCodes, selectDrills } from './selection.js';
import { ASSUMED_TIMINGS } from './server-timings.js';
import { asExperiment } from './target.js';

export interface CheckRequest extends ServerOptions, Pick<GivenOptions, 'only' | 'accept' | 'save'> {
  /** In place of the command. */
  readonly experiment?: Experiment;
}

export interface CheckPlan extends DrillSelection {
  readonly target: CheckTarget;
  /** What is drilled, for headings and reports. */
  readonly subject: string;
  readonly ignore: readonly FindingCode[];
  readonly imported?: Imported;
  readonly saveDir?: string;
  /** Of the file that holds the accepted errors. */
  readonly baselineName: string;
  readonly accept?: true;
}

export const planCheck = (request: CheckRequest): CheckPlan =>
  withSection(request, request.experiment, (options) => {
    const plan = planDrills(options);
    for (const drill of plan.drills)
      checkRunnable('real', asExperiment(drillSettings(drill, plan.target, ASSUMED_TIMINGS)));
    if (plan.saveDir !== undefined)
      prepareToSaveDrills(
        plan.saveDir,
        plan.drills.map(({ name }) => name),
      );
    return plan;
  });

/** Refuses what is wrong with the experiment's `check:` section, whatever programs this machine has. */
export function validateSection(experiment: Experiment): void {
  if (experiment.check) withSection({ command: [], experiment }, experiment, planDrills);
}

function planDrills({ only, accept, save: saveDir, experiment, ...options }: CheckRequest): CheckPlan {
  if (experiment) refuseUnlessDrilled(experiment);
  const all = DRILLS[experiment?.kind ?? 'http'];
  const base = experiment && withRequestOptions(baseOf(experiment), options);
  const given = withGrpcPath(withBase(options, base));
  if (given.upgrade === undefined && given.message !== undefined)
    throw new BadInputError({ place: { source: '--message' }, message: 'is sent on a WebSocket. Add --upgrade PATH.' });
  if (given.message === undefined && given.reply !== undefined)
    throw new BadInputError({ place: { source: '--reply' }, message: 'has nothing to reply to. Add --message TEXT.' });
  if (given.from === undefined && given.service !== undefined)
    throw new BadInputError({ place: { source: '--service' }, message: 'names a part of a file. Add --from FILE.' });
  const ignore = ignoredCodes(given.ignore);
  const asGiven = asExperiment(drillSettings(all[0], { ...given, ignore }, ASSUMED_TIMINGS));
  const target: CheckTarget = {
    ...given,
    ignore,
    stop: 'worker' in asGiven.plan ? asGiven.plan.supervisor.stop : undefined,
    pid1Coverage: asGiven.kind === 'http' ? pid1Coverage(asGiven.settings) : 'settled',
  };
  const { drills, isPartial, notTried } = selectDrills(all, target, only);
  for (const drill of drills) asExperiment(drillSettings(drill, target, ASSUMED_TIMINGS));
  const otherRoutes = base?.otherRoutes.length ? [`the other routes of the mix (${base.otherRoutes.join(', ')})`] : [];
  return {
    target,
    subject: base?.label ?? shownCommand([given.image ?? [], given.command].flat(), asGiven.secrets),
    drills,
    isPartial,
    notTried: [...notTried, ...otherRoutes],
    ignore,
    imported: asGiven.imported,
    saveDir,
    baselineName: experiment ? nameOfExperiment(experiment) : nameOfCommand(given, asGiven.secrets),
    accept,
  };
}

function refuseUnlessDrilled(experiment: Experiment): asserts experiment is Experiment & { kind: keyof typeof DRILLS } {
  if (experiment.kind in DRILLS) return;
  const message = `check drills only an HTTP server. Use \`exitdrill run\` for "kind: ${experiment.kind}".`;
  throw new BadInputError(problemAt(experiment, ['kind'], message));
}

/** An option overrules the experiment. */
function withBase(options: ServerOptions, base: BaseExperiment | undefined): CheckTarget {
  const path = options.path ?? base?.request.path ?? CHECK_DEFAULTS.path;
  const method = options.method ?? base?.request.method ?? CHECK_DEFAULTS.method;
  if (!base) return { ...options, path, method };
  const { worker, request } = base;
  return {
    ...options,
    base,
    command: [worker.command ?? []].flat(),
    path,
    method,
    body: options.body ?? request.body,
    protocol: options.protocol ?? worker.protocol,
    ready:
      options.ready ?? (worker.ready.grpc === true ? CHECK_DEFAULTS.ready : worker.ready.grpc) ?? worker.ready.http,
    port: options.port ?? mapDefined(worker.port ?? portIn(worker.env?.PORT), String),
    readyTimeout: options.readyTimeout ?? worker.ready.timeout,
    effects: options.effects ?? (worker.effects || undefined),
  };
}

/** `/` is no method, and the health check is the only one that many servers share. */
const withGrpcPath = (target: CheckTarget): CheckTarget =>
  target.protocol === 'grpc' && target.path === CHECK_DEFAULTS.path ? { ...target, path: GRPC_HEALTH_CHECK } : target;
