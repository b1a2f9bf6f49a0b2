import type { TextOrSecret } from '../../core/world/spec.js';

export function resolveSecrets(values: Readonly<Record<string, TextOrSecret>>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, resolveSecret(value)]));
}

export function resolveSecret(value: TextOrSecret): string {
  return typeof value === 'string' ? value : (process.env[value.fromEnv] ?? '');
}
