/** Keeps the values of credential headers out of stored files. */

import { masked } from '../config/private-values.js';
import { isMapping } from '../primitives/key-path.js';

const CREDENTIAL_HEADER = /auth|cookie|token|secret|passw|credential|session|signature|jwt|(?<!idempotency[-_]?)key/i;

/** The settings, with the literal value of every credential header masked. A `fromEnv` reference stays. */
export function withMaskedHeaders(settings: object): object {
  if (!('load' in settings)) return settings;
  const maskPhase = (phase: unknown): unknown => {
    if (!isMapping(phase) || !isMapping(phase.headers)) return phase;
    const headers = Object.entries(phase.headers).map(([name, value]) => [
      name,
      typeof value === 'string' && CREDENTIAL_HEADER.test(name) ? masked(value) : value,
    ]);
    return { ...phase, headers: Object.fromEntries(headers) };
  };
  return { ...settings, load: Array.isArray(settings.load) ? settings.load.map(maskPhase) : maskPhase(settings.load) };
}

/** For one setting as `--set` or `--vary` gives it. A whole phase or mapping of headers is masked as one. */
export function maskedSetting(key: string, text: string): string {
  const [, fromHeaders] = /^load\b.*?\bheaders\b(.*)/s.exec(`${key}=${text}`) ?? [];
  if (fromHeaders === undefined) return text;
  const name = /\bheaders\.(.+)/s.exec(key)?.[1];
  return CREDENTIAL_HEADER.test(name ?? fromHeaders) ? masked(text) : text;
}

/** The message that refuses a header's value quotes that value. */
export function withoutQuotedHeaders(message: string): string {
  return message.replace(/(\bheaders\.([^\s:=]+)(?:: |=)).*?( does not fit\.)/g, (whole, before, name, after) =>
    CREDENTIAL_HEADER.test(name) ? `${before}[masked]${after}` : whole,
  );
}
