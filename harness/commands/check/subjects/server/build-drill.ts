/** Makes an experiment of a drill and the server that it is aimed at. */

import { BadInputError } from '../../../../core/primitives/bad-input.js';
import { GRPC_HEALTH_CHECK } from '../../../../core/world/protocol.js';
import type { RequestPlan } from '../../../../core/world/spec.js';
import { hasPlaceholder } from '../../../../engine/load/placeholders.js';
import { isWrite, mergedHeaders, routeOf } from '../../../../engine/load/route.js';
import type { FindingCode } from '../../../../kinds/experiment/names.js';
import { WRITE_METRICS } from '../../../../kinds/http/writes/metrics.js';
import { CHECK_DEFAULTS } from '../../../../kinds/shared/check-options.js';
import type { Section } from '../../check-target.js';
import type { Drill } from '../../drill.js';
import { type DrillSettings, formatMs } from '../../drill-settings.js';
import { findingsGate } from '../../findings-gate.js';
import { textOrFromEnv, workerOf } from '../shared/program.js';
import { supervisorOf } from '../shared/supervision.js';
import { type DrillPhase, type FlowPhase, flowPhase } from './flow-phase.js';
import { probeKeysOf, protocolKeysOf } from './protocol-options.js';
import type { ServerTarget } from './server-target.js';
import type { ServerTimings } from './server-timings.js';

/** What one drill adds to the target. */
export interface DrillSpec {
  /** Each phase takes what it does not say from the target's request, unless it is a stream. */
  readonly load: readonly DrillPhase[];
  readonly faults?: readonly Section[];
  readonly firstStart?: Section;
  readonly replicas?: number;
  readonly supervisor?: Section;
  /** In place of the experiment's. */
  readonly services?: Section;
  readonly grace?: string;
  /** By default, well above what the control's start took. */
  readonly readyTimeout?: string;
  readonly effects?: true;
  readonly pid1?: true;
  /** The drill is over before anyone could log in or write. */
  readonly beforeLogin?: true;
  /** The drill has no fault that could lose a write. */
  readonly unaudited?: true;
  readonly varies?: readonly string[];
  /** The errors that this drill cannot hold against a server. */
  readonly ignore?: readonly FindingCode[];
}

const REQUEST_TIMEOUT = '15s';
/** A redirect is an answer too, and many a `/` gives one. */
const OK_STATUS = { min: 200, max: 399 };

export function buildDrill(
  drill: Drill<ServerTarget, ServerTimings, DrillSpec>,
  target: ServerTarget,
  timings: ServerTimings,
): DrillSettings {
  const { name, description } = drill;
  const spec = drill.spec(timings, target);
  const readyTimeout = target.readyTimeout ?? spec.readyTimeout ?? formatMs(Math.max(10_000, 5 * timings.startMs));
  const { port, base } = target;
  const requested: ServerTarget =
    spec.beforeLogin && base
      ? {
          command: [],
          method: CHECK_DEFAULTS.method,
          path: target.protocol === 'grpc' ? GRPC_HEALTH_CHECK : (target.ready ?? '/'),
        }
      : target;
  const phases = spec.load.map((phase) => phaseOf(phase, requested, timings.step));
  const load = phases.map(({ phase }) => phase);
  const { worker, sections } = base ?? {};
  const program = workerOf(target, worker);
  const writes = phases.some((each) => each.writes);
  const audited = writes && !spec.unaudited && (sections?.audit ?? target.effects) !== undefined;
  const settings = {
    description,
    services: spec.services ?? sections?.services,
    prepare: sections?.prepare,
    worker: {
      ...program,
      replicas: spec.replicas,
      pid1: spec.pid1 ?? target.pid1 ?? worker?.pid1,
      port: port ?? worker?.port,
      ...(port !== undefined && program.env?.PORT !== undefined && { env: { ...program.env, PORT: undefined } }),
      effects: spec.effects ?? target.effects,
      ...protocolKeysOf(target),
      ready: { ...worker?.ready, ...probeKeysOf(target.ready, target), timeout: readyTimeout },
    },
    supervisor: supervisorOf({ ...target, grace: spec.grace ?? target.grace }, base?.supervisor, spec.supervisor),
    firstStart: spec.firstStart,
    login: spec.beforeLogin ? undefined : sections?.login,
    load,
    faults: spec.faults,
    audit: audited ? sections?.audit : undefined,
    invariants: spec.faults?.length && !spec.beforeLogin ? sections?.invariants : undefined,
    expect: {
      // The finding gates this, so that --ignore can lift it.
      writesLost: audited ? { min: 0 } : undefined,
      findings: findingsGate('http', [...(spec.ignore ?? []), ...(target.ignore ?? [])]),
    },
    varies: spec.varies && [...spec.varies, ...(audited ? Object.keys(WRITE_METRICS) : [])],
  };
  return { name, base, settings: JSON.parse(JSON.stringify(settings)) };
}

function phaseOf(given: DrillPhase, target: ServerTarget, step: string | undefined): FlowPhase {
  const ofFlow = flowPhase(given, target, step);
  if (!ofFlow) {
    const phase = withRequest({ ...given, sends: undefined }, target);
    return { phase, writes: !phase.stream && isWrite(routeOf(phase, OK_STATUS)) };
  }
  const { headers, okStatus } = target.base?.flow ?? {};
  const all = mergedHeaders(headers, readHeaders(target.headers ?? []));
  const shared = {
    timeout: given.timeout ?? REQUEST_TIMEOUT,
    okStatus,
    headers: Object.keys(all).length > 0 ? all : undefined,
  };
  return { ...ofFlow, phase: { ...ofFlow.phase, ...shared } };
}

function withRequest(phase: Section, { path, method, body, headers: lines = [], base }: ServerTarget): Section {
  const all = Object.entries(
    mergedHeaders(base?.request.headers, readHeaders(lines), phase.headers as RequestPlan['headers']),
  );
  // A phase with a path of its own, such as a stream, stores nothing.
  const headers = phase.path ? all.filter(([, value]) => !hasPlaceholder(value, 'id')) : all;
  const json = (body ?? phase.body) === undefined ? base?.request.json : undefined;
  const request = phase.stream
    ? {}
    : { path, method, body, json, timeout: REQUEST_TIMEOUT, okStatus: base?.request.okStatus ?? OK_STATUS };
  // The phase's own keys win, and stand first in a saved drill.
  return { ...phase, ...request, ...phase, headers: headers.length > 0 ? Object.fromEntries(headers) : undefined };
}

function readHeaders(lines: readonly string[]): RequestPlan['headers'] {
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value = ''] = /^([^:]+):\s*(.*)$/s.exec(line) ?? [];
      if (name === undefined)
        throw new BadInputError({ place: { source: '--header' }, message: 'needs a colon. Write "Name: value".' });
      return [name.trim(), textOrFromEnv(value)];
    }),
  );
}
