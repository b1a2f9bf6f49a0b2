/** Merges the profile, the image's STOPSIGNAL, the `from` file and the experiment's own `supervisor`, in rising priority. */

import { resolve } from 'node:path';
import { applyOverrides, type Override } from '../../core/config/overrides.js';
import { parseOrThrow } from '../../core/config/problems.js';
import type { Variables } from '../../core/config/secrets/find.js';
import { secretsInSettings } from '../../core/config/secrets/settings.js';
import type { YamlSource } from '../../core/config/yaml-source.js';
import { mapDefined } from '../../core/primitives/amounts.js';
import { isMapping, type KeyPath, startsWith, valueAt, withoutEntries } from '../../core/primitives/key-path.js';
import { PROFILES } from '../../engine/supervisor/profile.js';
import type { Profile } from '../../engine/supervisor/profiles/shared/profile.js';
import { from as fromSchema, profile as profileSchema } from '../../engine/supervisor/schema.js';
import type { Imported } from '../../kinds/experiment/imported.js';
import { withImageSignals } from './image-signals.js';
import { secretsOfEnvFile, shownImport } from './imported-secrets.js';
import { findService } from './importers/index.js';
import { UNDER_SHELL } from './importers/shared/container-start.js';
import { ImportLog, show, type TakenSetting } from './importers/shared/import-log.js';
import { merged } from './includes.js';
import { displayPath } from './text-file.js';

interface Layered {
  readonly source: YamlSource;
  readonly imported?: Imported;
  /** Those that the platform's file has from an env file. */
  readonly variables?: Variables;
}

/** `secrets` are the `known` ones, and those that came with the platform's file. */
export function applyPlatform(
  source: YamlSource,
  dir: string,
  known: readonly string[] = [],
): Omit<Layered, 'variables'> & { readonly secrets: readonly string[] } {
  const { source: layered, imported, variables = {} } = withProfileAndFile(source, dir);
  const isStated = (path: KeyPath): boolean =>
    valueAt(source.value, path) !== undefined ||
    (path[0] === 'supervisor' && imported?.taken.some(({ key }) => key === 'stop.signal') === true);
  const signalled = withImageSignals(layered, isStated);
  const signal = valueAt(signalled.value, ['supervisor', 'stop', 'signal']);
  const defaulted = imported?.defaulted.map((each) =>
    each.key === 'stop.signal' ? { ...each, value: show(signal) } : each,
  );
  const secrets = [...known, ...secretsOfEnvFile(variables, signalled.value), ...secretsInSettings(signalled.value)];
  return {
    source: signalled,
    secrets,
    imported: imported && defaulted && shownImport({ ...imported, defaulted }, variables, secrets),
  };
}

function withProfileAndFile(source: YamlSource, dir: string): Layered {
  const own = (...path: KeyPath): unknown => valueAt(source.value, path);
  const from = parseOrThrow(source, fromSchema.nullish(), own('supervisor', 'from'), ['supervisor', 'from']);
  const named = parseOrThrow(source, profileSchema.nullish(), own('supervisor', 'profile'), ['supervisor', 'profile']);
  const request = typeof from === 'string' ? { file: from, runHooks: false } : from;
  const found = request && findService(resolve(dir, request.file), request.service);
  const name = named ?? found?.profile;
  if (!name) return { source };

  const log = new ImportLog({
    source: displayPath(resolve(dir, request?.file ?? '')),
    runHooks: request?.runHooks ?? false,
    workerPort: mapDefined(own('worker', 'port') ?? own('worker', 'env', 'PORT'), String),
    protocol: mapDefined(own('worker', 'protocol'), String),
    runsImage: own('worker', 'image') !== undefined,
  });
  found?.service.read(log);
  const isFixture = own('worker', 'fixture') !== undefined;
  const taken = log.taken.map((each) => (isFixture ? forFixture(each) : each));
  const overrides = taken.filter(({ line }) => line.key !== 'worker.command');

  const defaults = defaultsInUse(PROFILES[name], source, overrides);
  const below = applyOverrides({ ...source, value: { supervisor: defaults } }, overrides);
  const command = taken.some(({ value }) => value === UNDER_SHELL) ? underShell(own('worker', 'command')) : undefined;
  const fixed = { supervisor: { profile: name, from: null }, ...(command && { worker: { command } }) };
  const layered = withoutNulls(merged(merged(below.value, source.value), fixed));
  const isOwn = (path: KeyPath): boolean => own(...path) !== undefined;
  const isImported = (path: KeyPath): boolean => overrides.some((each) => startsWith(path, each.path));
  const placeOf: YamlSource['placeOf'] = (path) => (!isOwn(path) && isImported(path) ? below : source).placeOf(path);
  const isOverridden = (path: KeyPath): boolean =>
    overrides.some((each) => each.path === path) && (isOwn(path) || own(...path.slice(0, -1)) === null);

  const imported = found && {
    file: log.request.source,
    profile: found.profile,
    service: found.service.names[0],
    taken: taken.map(({ path, line }) => (isOverridden(path) ? { ...line, remark: 'overridden' } : line)),
    defaulted: keysOfProfile(defaults)
      .filter(([path]) => !isOwn(['supervisor', ...path]) && !isImported(['supervisor', ...path]))
      .map(([path, value]) => ({ key: path.join('.'), value: show(value) })),
    ignored: log.ignored,
  };
  return { source: { value: layered, placeOf }, imported: imported ?? undefined, variables: found?.service.variables };
}

/** On any path but /health, a probe would count as the fixture's work. */
function forFixture(taken: TakenSetting): TakenSetting {
  if (!taken.line.key.endsWith('.http') || taken.value === '/health') return taken;
  return { ...taken, value: '/health', line: { ...taken.line, remark: "the fixture's own path is used" } };
}

/** The last command keeps this machine's sh from replacing itself, whichever shell that is. */
function underShell(command: unknown): string | unknown[] | undefined {
  if (Array.isArray(command)) return ['/bin/sh', '-c', '"$@"; exit', 'sh', ...command];
  return typeof command === 'string' ? `${command}\nexit` : undefined;
}

/** Leaves out what the experiment does not use, so that a profile's new section makes no other baseline stale. */
function defaultsInUse(profile: Profile, { value }: YamlSource, overrides: readonly Override[]): object {
  const { restart, stop, survivors, withPreStop, ...optional } = profile;
  const isUsed = (...path: KeyPath): boolean => {
    const own = valueAt(value, ['supervisor', ...path]);
    return own === undefined ? overrides.some((each) => startsWith(each.path, ['supervisor', ...path])) : own !== null;
  };
  const deploys = [valueAt(value, ['faults'])].flat().some((fault) => valueAt(fault, ['do']) === 'deploy');
  const sections = Object.entries(optional).filter(([key]) => (key === 'deploy' ? deploys : isUsed(key)));
  return {
    restart,
    stop: { ...stop, ...(isUsed('stop', 'preStop') && withPreStop) },
    survivors,
    ...Object.fromEntries(sections),
  };
}

/** Two levels deep, so that a list or a backoff counts as one value. */
function keysOfProfile(defaults: object): [KeyPath, unknown][] {
  return Object.entries(defaults).flatMap(([key, value]): [KeyPath, unknown][] =>
    isMapping(value) ? Object.entries(value).map(([inner, leaf]) => [[key, inner], leaf]) : [[[key], value]],
  );
}

/** An empty `liveness:` or `preStop:` turns that feature off, whether or not the platform sets it. */
function withoutNulls(settings: unknown): unknown {
  if (!isMapping(settings)) return settings;
  return { ...settings, supervisor: withoutEntries(settings.supervisor, (_, value) => value === null) };
}
