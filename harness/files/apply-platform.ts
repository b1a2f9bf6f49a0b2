/** Merges the profile, the `from` file and the experiment's own `supervisor`, in rising priority. */
import { resolve } from 'node:path';
import { applyOverrides, type Override } from '../config/overrides.js';
import { parseOrThrow } from '../config/problems.js';
import type { YamlSource } from '../config/yaml-source.js';
import type { Imported } from '../experiment/imported.js';
import { isMapping, type KeyPath, startsWith, valueAt } from '../primitives/key-path.js';
import { PROFILES } from '../supervisor/profile.js';
import { from as fromSchema, profile as profileSchema } from '../supervisor/schema.js';
import { findService } from './importers/index.js';
import { ImportLog, show } from './importers/shared/import-log.js';
import { merged } from './includes.js';
import { displayPath } from './text-file.js';

/** For a fixture, these probes use /health. On any other path, a probe would count as work. */
const FIXTURE_PROBES = ['worker.ready.http', 'liveness.http'];

export function applyPlatform(
  source: YamlSource,
  dir: string,
): { readonly source: YamlSource; readonly imported?: Imported } {
  const own = (...path: KeyPath): unknown => valueAt(source.value, path);
  const from = parseOrThrow(source, fromSchema.nullish(), own('supervisor', 'from'), ['supervisor', 'from']);
  const named = parseOrThrow(source, profileSchema.nullish(), own('supervisor', 'profile'), ['supervisor', 'profile']);
  const request = typeof from === 'string' ? { file: from, runHooks: false } : from;
  const found = request && findService(resolve(dir, request.file), request.service);
  const name = named ?? found?.profile;
  if (!name) return { source };

  const log = new ImportLog(request ?? { file: '', runHooks: false });
  found?.service.read(log);
  const isFixture = own('worker', 'fixture') !== undefined;
  const overrides = log.overrides.map(
    (override, index): Override =>
      isFixture && FIXTURE_PROBES.includes(log.taken[index]?.key ?? '') ? { ...override, value: '/health' } : override,
  );

  const { liveness, memory, ...always } = PROFILES[name];
  const isUsed = (key: string): boolean =>
    isMapping(own('supervisor', key)) || overrides.some(({ path }) => path[1] === key);
  const defaults = {
    ...always,
    ...(isUsed('liveness') && liveness && { liveness }),
    ...(isUsed('memory') && memory && { memory }),
  };
  const below = applyOverrides({ ...source, value: { supervisor: defaults } }, overrides);
  const layered = withoutNulls(
    merged(merged(below.value, source.value), { supervisor: { profile: name, from: null } }),
  );
  const isOwn = (path: KeyPath): boolean => own(...path) !== undefined;
  const isImported = (path: KeyPath): boolean => overrides.some((each) => startsWith(path, each.path));
  const placeOf: YamlSource['placeOf'] = (path) => (!isOwn(path) && isImported(path) ? below : source).placeOf(path);

  const imported = found && {
    file: displayPath(resolve(dir, request.file)),
    profile: found.profile,
    service: found.service.names[0],
    taken: overrides.flatMap(({ path, value }, index) => {
      const taken = log.taken[index];
      const remark = isOwn(path)
        ? 'overridden'
        : show(value) === taken?.value
          ? taken.remark
          : "the fixture's own path is used";
      return taken ? [{ ...taken, remark }] : [];
    }),
    defaulted: leavesOf(defaults)
      .filter(([path]) => !isOwn(['supervisor', ...path]) && !isImported(['supervisor', ...path]))
      .map(([path, value]) => ({ key: path.join('.'), value: show(value) })),
    ignored: log.ignored,
  };
  return { source: { value: layered, placeOf }, imported: imported ?? undefined };
}

function leavesOf(defaults: object): [KeyPath, unknown][] {
  return Object.entries(defaults).flatMap(([key, value]): [KeyPath, unknown][] =>
    isMapping(value) ? Object.entries(value).map(([inner, leaf]) => [[key, inner], leaf]) : [[[key], value]],
  );
}

/** An empty `liveness:` or `preStop:` turns that feature off, whether or not the platform sets it. */
function withoutNulls(settings: unknown): unknown {
  const cleared = (value: unknown): unknown => {
    if (!isMapping(value)) return value;
    const kept = Object.entries(value).filter(([, inner]) => inner !== null);
    return Object.fromEntries(kept.map(([key, inner]) => [key, cleared(inner)]));
  };
  return isMapping(settings) ? { ...settings, supervisor: cleared(settings.supervisor) } : settings;
}
