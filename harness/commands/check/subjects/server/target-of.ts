import { mapDefined } from '../../../../core/primitives/amounts.js';
import { BadInputError } from '../../../../core/primitives/bad-input.js';
import { GRPC_HEALTH_CHECK } from '../../../../core/world/protocol.js';
import { portIn } from '../../../../engine/supervisor/worker-schema.js';
import type { Experiment } from '../../../../kinds/experiment/experiment.js';
import { CHECK_DEFAULTS } from '../../../../kinds/shared/check-options.js';
import type { TargetOptions } from '../../check-target.js';
import { asExperiment } from '../../drill-settings.js';
import { variablesOf } from '../shared/program.js';
import { type BaseExperiment, baseOf, withRequestOptions } from './base-experiment.js';
import { buildDrill } from './build-drill.js';
import { control } from './drills/control.js';
import { pid1Coverage } from './pid1-coverage.js';
import type { ServerTarget } from './server-target.js';
import { ASSUMED_TIMINGS } from './server-timings.js';

export function targetOf(options: TargetOptions, experiment: Experiment | undefined): ServerTarget {
  const base = experiment?.kind === 'http' ? withRequestOptions(baseOf(experiment), options) : undefined;
  const given = withGrpcPath(withBase(options, base));
  if (given.upgrade === undefined && given.message !== undefined)
    throw new BadInputError({ place: { source: '--message' }, message: 'is sent on a WebSocket. Add --upgrade PATH.' });
  if (given.message === undefined && given.reply !== undefined)
    throw new BadInputError({ place: { source: '--reply' }, message: 'has nothing to reply to. Add --message TEXT.' });
  const asGiven = asExperiment(buildDrill(control, given, ASSUMED_TIMINGS));
  return { ...given, pid1Coverage: asGiven.kind === 'http' ? pid1Coverage(asGiven.settings) : 'settled' };
}

/** An option overrules the experiment. */
function withBase(options: TargetOptions, base: BaseExperiment | undefined): ServerTarget {
  const path = options.path ?? base?.request.path ?? CHECK_DEFAULTS.path;
  const method = options.method ?? base?.request.method ?? CHECK_DEFAULTS.method;
  const port = options.port ?? mapDefined(portIn(variablesOf(options).PORT), String);
  if (!base) return { ...options, path, method, port };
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
    port: port ?? mapDefined(worker.port ?? portIn(worker.env?.PORT), String),
    readyTimeout: options.readyTimeout ?? worker.ready.timeout,
    effects: options.effects ?? (worker.effects || undefined),
  };
}

/** `/` is no method, and the health check is the only one that many servers share. */
const withGrpcPath = (target: ServerTarget): ServerTarget =>
  target.protocol === 'grpc' && target.path === CHECK_DEFAULTS.path ? { ...target, path: GRPC_HEALTH_CHECK } : target;
