/** The server that `check` drills, as the command line describes it, and the experiments that are made of it. */

import { existsSync } from 'node:fs';
import type { Experiment } from '../experiment/experiment.js';
import type { FindingCode } from '../experiment/names.js';
import { experimentFrom } from '../experiment/parse.js';
import { applyPlatform } from '../files/apply-platform.js';
import { KINDS } from '../kinds/index.js';
import { BadInputError, type SourceLocation } from '../primitives/bad-input.js';
import { type KeyPath, valueAt } from '../primitives/key-path.js';

export interface CheckTarget {
  readonly command: readonly string[];
  readonly path: string;
  readonly method: string;
  readonly header?: readonly string[];
  readonly body?: string;
  readonly ready?: string;
  readonly readyTimeout?: string;
  readonly port?: string;
  readonly profile?: string;
  readonly from?: string;
  readonly service?: string;
  readonly signal?: string;
  /** That signal, or else the platform's. */
  readonly stopSignal?: string;
  readonly grace?: string;
  readonly stream?: string;
  readonly upgrade?: string;
  readonly routingLag?: string;
  readonly liveness?: string | true;
  readonly effects?: true;
  readonly reload?: string;
  /** Findings that fail nothing. */
  readonly ignore?: readonly string[];
}

/** Part of an experiment, in the keys of its file. */
export type Section = Readonly<Record<string, unknown>>;

/** What one drill adds to the target. */
export interface DrillSpec {
  /** Each phase gets the target's request, unless it is a stream. */
  readonly load: readonly Section[];
  readonly faults?: readonly Section[];
  readonly supervisor?: Section;
  readonly grace?: string;
  readonly effects?: true;
  readonly varies?: readonly string[];
  /** The findings that fail the drill. By default, every error. */
  readonly absent?: readonly FindingCode[];
}

export interface DrillSettings {
  readonly name: string;
  readonly settings: Section & { readonly worker: Section };
}

const REQUEST_TIMEOUT = '15s';
/** A redirect is an answer too, and many a `/` gives one. */
const OK_STATUS = { min: 200, max: 399 };
const ERROR_CODES = Object.entries(KINDS.http.rules).flatMap(([code, { severity }]) =>
  severity === 'error' ? code : [],
);

export function buildDrill(
  name: string,
  description: string,
  target: CheckTarget,
  spec: DrillSpec,
  readyTimeout: string,
): DrillSettings {
  const { path, method, body, port, signal, profile, from, service } = target;
  // A hook or a probe of the platform's would upset the timing of every drill that is not about it.
  const withoutHook = from === undefined ? {} : { preStop: spec.supervisor?.routingLag ? undefined : null };
  const headers = readHeaders(target.header ?? []);
  const load = spec.load.map((phase) => {
    const all = { ...headers, ...(phase.headers as Section) };
    const request = phase.stream ? {} : { path, method, body, timeout: REQUEST_TIMEOUT, okStatus: OK_STATUS };
    return {
      ...phase,
      ...request,
      ...(phase.hangUp !== undefined && phase),
      headers: Object.keys(all).length > 0 ? all : undefined,
    };
  });
  const settings = {
    description,
    worker: {
      command: commandOf(target),
      port,
      effects: spec.effects ?? target.effects,
      ready: { http: target.ready, timeout: readyTimeout },
    },
    supervisor: {
      profile,
      from: service === undefined ? from : { file: from, service },
      liveness: from === undefined ? undefined : null,
      stop: { signal, grace: spec.grace ?? target.grace, watch: true, ...withoutHook },
      stopAtEnd: true,
      ...spec.supervisor,
      restart: { when: 'never', counting: (profile ?? from) && 'restarts', ...(spec.supervisor?.restart as Section) },
    },
    load,
    faults: spec.faults,
    expect: { findings: { absent: (spec.absent ?? ERROR_CODES).filter((code) => !target.ignore?.includes(code)) } },
    varies: spec.varies,
  };
  return { name, settings: JSON.parse(JSON.stringify(settings)) };
}

/** Through the one schema, with each problem blamed on the option that it came from. */
export function asExperiment({ name, settings }: DrillSettings): Experiment {
  const optionFor = (path: KeyPath): string => {
    const stream = path[0] === 'load' && path.at(-1) === 'path' && valueAt(settings, [...path.slice(0, -1), 'stream']);
    if (stream) return stream === 'websocket' ? '--upgrade' : '--stream';
    const key = path.filter((step) => typeof step === 'string').join('.');
    return Object.entries(OPTIONS).find(([start]) => key.startsWith(start))?.[1] ?? 'check';
  };
  const placeOf = (path: KeyPath): SourceLocation => ({ source: optionFor(path), standsForKey: true });
  const { source, imported } = applyPlatform({ value: settings, placeOf }, process.cwd());
  return { ...experimentFrom(source, name, process.cwd()), imported };
}

const OPTIONS: Readonly<Record<string, string>> = {
  'worker.port': '--port',
  'worker.ready.http': '--ready',
  'worker.ready.timeout': '--ready-timeout',
  'supervisor.from': '--from',
  'supervisor.stop.signal': '--signal',
  'supervisor.stop.grace': '--grace',
  'supervisor.routingLag': '--routing-lag',
  'supervisor.liveness': '--liveness',
  'faults.signal': '--reload',
  'load.path': '--path',
  'load.method': '--method',
  'load.headers': '--header',
};

/** Advice that names a key, for someone who has no file. */
export function inOptions(advice: string): string {
  return Object.entries(OPTIONS).reduce((text, [key, option]) => text.replaceAll(key, option), advice);
}

/** A command line that was quoted whole, or starts by setting a variable, is for the shell. */
function commandOf({ command }: CheckTarget): string | readonly string[] {
  const [first = ''] = command;
  if (command.length === 1 && /\s/.test(first) && !existsSync(first)) return first;
  return /^\w+=/.test(first) ? ['env', ...command] : command;
}

function readHeaders(lines: readonly string[]): Section {
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value = ''] = /^([^:]+):\s*(.*)$/s.exec(line) ?? [];
      if (name === undefined)
        throw new BadInputError({ place: { source: '--header' }, message: 'needs a colon. Write "Name: value".' });
      const [, fromEnv] = /^\{\s*fromEnv:\s*(\S+?)\s*\}$/.exec(value) ?? [];
      return [name.trim(), fromEnv ? { fromEnv } : value];
    }),
  );
}
