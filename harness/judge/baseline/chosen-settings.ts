import { createHash } from 'node:crypto';
import type { Experiment } from '../../experiment/experiment.js';
import { isMapping, type KeyPath, writeKeyPath } from '../../experiment/key-path.js';
import { withoutDefaults } from '../../experiment/without-defaults.js';
import type { WorldName } from '../../history/events.js';

/** These can hold a path, a host name or a token, so a baseline keeps only a digest of them. */
const PRIVATE_KEYS: readonly unknown[] = ['command', 'cwd', 'env', 'headers', 'body', 'log'];

/** The settings that shape a run in this world and are not at their default, as `key.path: value`. */
export function chosenSettings(experiment: Experiment, world: WorldName): Record<string, string> {
  const { varies, sim, ...chosen } = withoutDefaults(experiment);
  const ofWorld = world === 'real' ? { varies: (varies as string[] | undefined)?.toSorted() } : { sim: sim ?? {} };
  return shapingKeys({ ...chosen, ...ofWorld });
}

/** The same with the defaults, for setting one run beside another. */
export function allSettings({ settings }: Experiment): Record<string, string> {
  return shapingKeys({ ...settings, varies: undefined });
}

function shapingKeys(settings: object): Record<string, string> {
  return Object.fromEntries(
    flatten(settings, []).filter(([key]) => !/^(description$|(sim\.)?expect\b|sim$)/.test(key)),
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
  return Object.keys({ ...before, ...now })
    .filter((key) => before[key] !== now[key])
    .map((key) => ({ key, baseline: before[key] ?? null, now: now[key] ?? null }));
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
  const text = Array.isArray(value) ? `[${value.join(', ')}]` : String(value);
  const isPrivate = path.some((step) => PRIVATE_KEYS.includes(step));
  return [
    [writeKeyPath(path), isPrivate ? `digest ${createHash('sha256').update(text).digest('hex').slice(0, 8)}` : text],
  ];
}
