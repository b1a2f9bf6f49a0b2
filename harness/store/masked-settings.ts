/** Keeps credentials that an experiment states literally out of stored files. */

import {
  CREDENTIAL_NAME,
  credentialsInBody,
  credentialsInUrl,
  isCredentialVariable,
  masked,
  maskedQuery,
} from '../config/private-values.js';
import type { KeyPath } from '../primitives/key-path.js';
import { isMapping } from '../primitives/key-path.js';

/** Masks credentials in headers, bodies, environments and query strings. A `fromEnv` reference stays. */
export function withMaskedCredentials(value: unknown, path: KeyPath = []): unknown {
  // A baseline has the digest of a whole command, so the whole is masked.
  const isCommand = path.at(-1) === 'command' || (path.at(-1) === 'args' && path.at(-2) === 'image');
  if (isCommand && [value].flat().some((word) => credentialsInUrl(String(word)).length > 0))
    return masked(Array.isArray(value) ? `[${value.join(', ')}]` : String(value));
  if (Array.isArray(value)) return value.map((item, index) => withMaskedCredentials(item, [...path, index]));
  if (isMapping(value))
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, withMaskedCredentials(item, [...path, name])]),
    );
  const [section = '', key = ''] = [path.at(-2), path.at(-1)].map(String);
  const isCredential = path.includes('json')
    ? CREDENTIAL_NAME.test(key) && value !== null
    : path[0] === 'login' && key === 'body' && credentialsInBody(String(value)).length > 0;
  if (isCredential && !ONLY_PLACEHOLDER.test(String(value))) return masked(String(value));
  return typeof value === 'string' ? maskedText(value, key, section) : value;
}

/** As in `Bearer {token}`. */
const ONLY_PLACEHOLDER = /^(\w+[ =])?\{\w+\}$/;

function maskedText(text: string, key: string, section: string): string {
  if (section === 'headers') return CREDENTIAL_NAME.test(key) && !ONLY_PLACEHOLDER.test(text) ? masked(text) : text;
  const inUrl = credentialsInUrl(text).length > 0;
  if (section === 'env') return inUrl || isCredentialVariable(key, text) ? masked(text) : text;
  if (!inUrl || (key !== 'path' && key !== 'http')) return text;
  return text.replace(/([?#])(.+)/, (_, separator, query) => separator + maskedQuery(query));
}

/** For one setting as `--vary` gives it. A list or mapping that holds a credential is masked whole. */
export function maskedSetting(key: string, text: string): string {
  if (/\b(json|login)\b/.test(key) && CREDENTIAL_NAME.test(`${key}=${text}`)) return masked(text);
  const [, section, name] = /\b(env|headers)\.(.+)/s.exec(key) ?? [];
  if (section && name) return maskedText(text, name, section);
  if (!/^[[{]/.test(text)) return maskedText(text, key.split('.').at(-1) ?? key, '');
  const entries = /\b(?:env|headers)\b(.*)/s.exec(`${key}=${text}`)?.[1] ?? '';
  return CREDENTIAL_NAME.test(entries) || credentialsInUrl(text).length > 0 ? masked(text) : text;
}

/** Masks the header value that a validation error quotes. */
export function withoutQuotedHeaders(message: string): string {
  return message.replace(/(\bheaders\.([^\s:=]+)(?:: |=)).*?( does not fit\.)/g, (whole, before, name, after) =>
    CREDENTIAL_NAME.test(name) ? `${before}[masked]${after}` : whole,
  );
}
