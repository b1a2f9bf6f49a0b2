import { relative, resolve } from 'node:path';
import { problemAt } from '../../../../core/config/problems.js';
import type { YamlSource } from '../../../../core/config/yaml-source.js';
import { BadInputError } from '../../../../core/primitives/bad-input.js';
import { type AuditSettings, fixedHeaders } from '../../../../engine/audit/schema.js';
import type { StepSettings } from '../../../../engine/load/flows/schema.js';
import { requestOf } from '../../../../engine/load/plan.js';
import type { RequestSettings } from '../../../../engine/load/request-schema.js';
import { isWrite, mergedHeaders } from '../../../../engine/load/route.js';
import type { PhaseSettings } from '../../../../engine/load/schema.js';
import { isUncounted } from '../../../../engine/load/uncounted.js';
import type { Experiment } from '../../../../kinds/experiment/experiment.js';
import type { HttpSettings } from '../../../../kinds/http/schema.js';

/** What `check --experiment` takes from an experiment. Its load and its faults are replaced by the drills'. */
export interface BaseExperiment extends Pick<YamlSource, 'placeOf'> {
  readonly secrets: readonly string[];
  /** `cwd` starts from the working directory. */
  readonly worker: HttpSettings['worker'];
  readonly supervisor: Pick<HttpSettings['supervisor'], 'survivors' | 'stop' | 'memory'>;
  readonly sections: Pick<HttpSettings, 'services' | 'prepare' | 'login' | 'audit' | 'invariants'>;
  /** The first request that carries `{id}`, or else the first of all. */
  readonly request: RequestSettings & Pick<PhaseSettings, 'okStatus'>;
  readonly flow?: BaseFlow;
  /** That request carries `{id}`, or the flow has a write. */
  readonly writes: boolean;
  /** The experiment's client sends that request again if it fails. */
  readonly retries: boolean;
  /** The other routes of its mix. */
  readonly otherRoutes: readonly string[];
}

export interface BaseFlow extends Pick<PhaseSettings, 'headers' | 'okStatus'> {
  /** Each has a name, which stays the same in every part of the flow that a drill sends. */
  readonly steps: readonly StepSettings[];
  /** Of the first step that is a write, or -1. */
  readonly writeIndex: number;
  /** The drills aim at a step, and not at `request`. */
  readonly givesRequest: boolean;
}

export function baseOf(experiment: Experiment & { kind: 'http' }): BaseExperiment {
  const { settings, plan, dir, placeOf } = experiment;
  const { worker, supervisor, prepare, login, audit } = settings;
  const all = [settings.load]
    .flat()
    .flatMap((phase, index) => (plan.load[index]?.routes ?? []).map((route) => ({ phase, route })));
  const ordinary = all.filter(({ route: { request } }) => !request.stream && !isUncounted(request));
  const flowsFirst = [...ordinary.filter(({ route }) => route.step), ...ordinary];
  const chosen = flowsFirst.find(({ route }) => isWrite(route)) ?? flowsFirst[0];
  if (!chosen)
    throw new BadInputError(
      problemAt(
        experiment,
        ['load'],
        'has no ordinary request for the drills to send. Add a phase, such as { burst: 6 }.',
      ),
    );
  const { phase, route } = chosen;
  const withFlow = phase.flow ? phase : flowsFirst[0]?.phase;
  const ofFlow = all.flatMap((each) => (each.phase === withFlow ? each.route : []));
  const flow = withFlow?.flow && {
    steps: withFlow.flow.map((step, index) => ({ name: `step-${index + 1}`, ...step })),
    headers: withFlow.headers,
    okStatus: withFlow.okStatus,
    writeIndex: ofFlow.findIndex(isWrite),
    givesRequest: withFlow === phase,
  };
  const drilled = [route, ...(flow ? ofFlow : [])].map(({ name }) => name);
  // A drill has a shorter wait for the worker, which must not become the services' too.
  const services = Object.entries(settings.services ?? {}).map(([name, service]) => [
    name,
    { ...service, ready: { timeout: worker.ready.timeout, ...service.ready } },
  ]);
  // A drill's first phase is not the experiment's, whose headers these take by default.
  const withHeaders = <Asked extends Pick<AuditSettings, 'http' | 'headers'>>(asked: Asked): Asked =>
    asked.http === undefined ? asked : { ...asked, headers: asked.headers ?? fixedHeaders(plan.load[0]) };
  const invariants = Object.entries(settings.invariants ?? {}).map(([name, each]) => [name, withHeaders(each)]);

  return {
    secrets: experiment.secrets,
    placeOf,
    worker: { ...worker, cwd: relative('.', resolve(dir, worker.cwd ?? '.')) || '.' },
    supervisor,
    sections: {
      services: settings.services && Object.fromEntries(services),
      prepare,
      login,
      audit: audit && withHeaders(audit),
      invariants: settings.invariants && Object.fromEntries(invariants),
    },
    request: requestOf(phase, phase.mix?.[route.name ?? '']),
    flow,
    writes: isWrite(route),
    retries: phase.retries > 0,
    otherRoutes: [
      ...new Set(all.flatMap((each) => (drilled.includes(each.route.name) ? [] : (each.route.name ?? [])))),
    ],
  };
}

/** Takes from the experiment's request what the options replace, so that none of it is sent after all. */
export function withRequestOptions(
  base: BaseExperiment,
  { method, path, body }: Partial<Readonly<Record<'method' | 'path' | 'body', string>>>,
): BaseExperiment {
  if ((method ?? path ?? body) === undefined) return base;
  const own = base.request;
  const hasNoBody = /^(GET|HEAD)$/i.test(method ?? '') && method?.toUpperCase() !== own.method;
  const request = {
    ...own,
    path: path ?? own.path,
    ...((hasNoBody || body !== undefined) && { body, json: undefined }),
    ...(body !== undefined &&
      own.json !== undefined && { headers: mergedHeaders({ 'Content-Type': 'application/json' }, own.headers) }),
  };
  // The flow stays for the drills that need all of it, or its write.
  const flow = base.flow && { ...base.flow, givesRequest: false };
  const writes = JSON.stringify(request).includes('{id}') || (flow?.writeIndex ?? -1) >= 0;
  // The audit would not find what a request that stores nothing was answered for.
  const sections = base.writes && !writes ? { ...base.sections, audit: undefined } : base.sections;
  return { ...base, request, flow, writes, sections };
}
