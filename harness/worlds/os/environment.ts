import type { TextOrSecret } from '../../core/world/spec.js';

export function resolveSecrets(values: Readonly<Record<string, TextOrSecret>>): Record<string, string> {
  const resolved: Record<string, string> = {};
  for (const name in values) resolved[name] = resolveSecret(values[name] ?? '');
  return resolved;
}

export function resolveSecret(value: TextOrSecret): string {
  return typeof value === 'string' ? value : (process.env[value.fromEnv] ?? '');
}
