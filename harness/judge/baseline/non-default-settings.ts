import { digestOf, settingText, withDigestsNamed } from '../../core/config/secrets/digests.js';
import { isFreeText, isPrivate, maskedSettings } from '../../core/config/secrets/settings.js';
import type { WorldName } from '../../core/history/events.js';
import { changedKeys } from '../../core/primitives/changed-keys.js';
import { isMapping, type KeyPath, pathOfKey, writeKeyPath } from '../../core/primitives/key-path.js';
import type { JudgedExperiment } from '../judged-experiment.js';
import { withoutDefaults } from '../without-defaults.js';

/** The settings that shape a run in this world and are not at their default, as `key.path: value`, without secrets. */
export function nonDefaultSettings(experiment: JudgedExperiment, world: WorldName): Record<string, string> {
  // A digest must not depend on which secrets the environment knows.
  return withMaskedTexts(ofWorldOnly(maskedSettings(withoutDefaults(experiment)), world), experiment.secrets);
}

/** Masks the settings that a baseline has in clear. */
export function withMaskedTexts(
  settings: Readonly<Record<string, string>>,
  secrets: readonly string[],
): Record<string, string> {
  const entries = Object.entries(settings).map(([key, text]) => {
    const path = pathOfKey(key);
    return [key, isPrivate(path) || !isFreeText(path) ? text : maskedSettings(text, secrets, path)];
  });
  return Object.fromEntries(entries);
}

export function ofWorldOnly(
  { varies, sim, ...chosen }: Record<string, unknown>,
  world: WorldName,
): Record<string, string> {
  const ofWorld = world === 'real' ? { varies: (varies as string[] | undefined)?.toSorted() } : { sim: sim ?? {} };
  return withDigestedQueries(shapingKeys({ ...chosen, ...ofWorld }));
}

/** Replaces query strings, which can hold tokens, by digests. A digest has a space, so it is never digested twice. */
export function withDigestedQueries(settings: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(settings).map(([key, text]) => [
      key,
      /\.(path|http)$/.test(key)
        ? text.replace(/^(\/[^?#\s]*[?#])(\S+)$/, (_, path, query) => path + digestOf(query))
        : text,
    ]),
  );
}

/** The settings that shape a run, defaults included, as a reader sees them when two runs are compared. */
export function allSettings({ settings, secrets }: JudgedExperiment): Record<string, string> {
  const entries = Object.entries(shapingKeys({ ...maskedSettings(settings, secrets), varies: undefined }));
  return Object.fromEntries(entries.map(([key, text]) => [key, withDigestsNamed(text)]));
}

function shapingKeys(settings: object): Record<string, string> {
  return Object.fromEntries(
    flatten(settings, []).filter(([key]) => !/^(description\b|(sim\.)?expect\b|sim$)/.test(key)),
  );
}

export interface SettingChange {
  readonly key: string;
  /** Null: at its default, or not set. */
  readonly baseline: string | null;
  readonly now: string | null;
}

export function settingChanges(
  before: Readonly<Record<string, string>>,
  now: Readonly<Record<string, string>>,
): SettingChange[] {
  return changedKeys(before, now).map(({ key, a, b }) => ({ key, baseline: a, now: b }));
}

function flatten(value: unknown, path: KeyPath): [string, string][] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value) && value.some(isMapping))
    return value.flatMap((item, index) => flatten(item, [...path, index]));
  if (isMapping(value)) {
    // A section such as `liveness: {}` is a choice even when everything in it is a default.
    if (Object.keys(value).length === 0) return [[writeKeyPath(path), '{}']];
    return Object.entries(value).flatMap(([key, item]) => flatten(item, [...path, key]));
  }
  const text = settingText(value);
  return [[writeKeyPath(path), isPrivate(path) ? digestOf(text) : text]];
}
