/** Which values may be credentials, and what replaces them in stored files. */
import { shortDigest } from '../primitives/digest.js';

/** Matches the name of a header, environment variable or query parameter that holds a credential. */
export const CREDENTIAL_NAME =
  /auth|cookie|token|secret|passw|credential|session|signature|jwt|(?<!idempotency[-_]?)key/i;

/** Shorter values, such as the cookie value `dark`, are ordinary words. */
export const LEAST_CREDENTIAL_LENGTH = 8;

const MASK = /^(?:\[masked, digest ([0-9a-f]{8})\]|masked-([0-9a-f]{8}))$/;

/** A masked value gives the digest of the original, so a stored run still matches its baseline. */
export function digestOf(text: string): string {
  const [, ofValue, ofQuery] = MASK.exec(text) ?? [];
  return `digest ${ofValue ?? ofQuery ?? shortDigest(text)}`;
}

export const masked = (text: string): string => `[masked, ${digestOf(text)}]`;

export const hasMask = (text: string): boolean => /\[masked, digest |[?#]masked-/.test(text);

/** Has no space, so that a path with this query is still valid. */
export const maskedQuery = (query: string): string => digestOf(query).replace('digest ', 'masked-');

/** The password of a URL, and the values of the credential parameters of a URL or path, as they are written. */
export function credentialsInUrl(url: string): string[] {
  const password = /:\/\/[^/:\s]*:([^/\s]+)@/.exec(url)?.[1] ?? [];
  const parameters = [...url.matchAll(/[?&;#]([^?&;#=]+)=([^&;#\s]+)/g)];
  return parameters.flatMap(([, name = '', value = '']) => (CREDENTIAL_NAME.test(name) ? value : [])).concat(password);
}

/** The values of the credential fields of a JSON or form body. */
export function credentialsInBody(body: string): string[] {
  const fields = [...body.matchAll(/"([\w-]+)"\s*:\s*"([^"]+)"/g)];
  return [
    ...fields.flatMap(([, name = '', value = '']) => (CREDENTIAL_NAME.test(name) ? value : [])),
    ...credentialsInUrl(`?${body}`),
  ];
}

/** AUTH_MODE=jwt and SESSION_TTL=30 are ordinary settings, but a password may be short. */
export const isCredentialVariable = (name: string, value: string): boolean =>
  /passw|secret/i.test(name) || (CREDENTIAL_NAME.test(name) && value.length >= LEAST_CREDENTIAL_LENGTH);

export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
