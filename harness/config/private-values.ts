/** What stands in stored files for a value that may be a credential. */
import { createHash } from 'node:crypto';
import { isMapping } from '../primitives/key-path.js';

const CREDENTIAL_HEADER = /auth|cookie|token|secret|passw|credential|session|signature|jwt|(?<!idempotency[-_]?)key/i;
const MASK = /^\[masked, (digest [0-9a-f]{8})\]$/;

/** A masked value gives the digest of the original, so a stored run still matches its baseline. */
export function digestOf(text: string): string {
  return MASK.exec(text)?.[1] ?? `digest ${createHash('sha256').update(text).digest('hex').slice(0, 8)}`;
}

const masked = (text: string): string => `[masked, ${digestOf(text)}]`;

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
