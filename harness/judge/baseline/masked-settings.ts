/** A baseline's settings without secrets. Which texts are secret depends on the environment, so a mask must not make a baseline stale. */

import { digestOf } from '../../config/secrets/digests.js';
import { isPrivate, isRequestPath, maskedSettings } from '../../config/secrets/settings.js';
import { mapDefined } from '../../primitives/amounts.js';
import { readKeyPath } from '../../primitives/key-path.js';
import type { Baseline } from './baseline.js';

type Settings = Readonly<Record<string, string>>;

/** A query string is replaced by its digest whether or not it holds a secret. */
function withDigestedQuery(text: string, ofPath: (path: string) => string): string {
  const [, path = '', separator = '', query = ''] = /^([^?#]*)([?#]?)(.*)$/s.exec(text) ?? [];
  // A digest has a space, and a query has none.
  return ofPath(path) + separator + (/^\S+$/.test(query) ? digestOf(query) : query);
}

export function withoutSecrets(settings: Settings, secrets: readonly string[]): Record<string, string> {
  const entries = Object.entries(settings).map(([key, text]) => {
    const path = readKeyPath(key) ?? [key];
    const masked = (part: string): string => maskedSettings(part, secrets, path);
    return [key, isPrivate(path) ? text : isRequestPath(path) ? withDigestedQuery(text, masked) : masked(text)];
  });
  return Object.fromEntries(entries);
}

/** A baseline of an earlier release may have a secret in clear. */
export function baselineWithoutSecrets(baseline: Baseline, secrets: readonly string[]): Baseline {
  const masked = <Section extends { settings: Settings }>(section: Section | undefined): Section | undefined =>
    mapDefined(section, (each) => ({ ...each, settings: withoutSecrets(each.settings, secrets) }));
  return { ...baseline, real: masked(baseline.real), simulated: masked(baseline.simulated) };
}

/** Whether two texts stand for the same value, masked or not. */
export function isSameSetting(key: string, a: string | null, b: string | null): boolean {
  const comparable = (text: string): string =>
    isRequestPath(readKeyPath(key) ?? [key]) ? withDigestedQuery(text, digestOf) : digestOf(text);
  return a !== null && b !== null && comparable(a) === comparable(b);
}
