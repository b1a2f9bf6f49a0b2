/** Takes the values of `keep` from a response. */

import { HEADER_VALUE } from '../../../core/config/headers.js';
import { describeValue } from '../../../core/config/scalars.js';
import { certaintyOf } from '../../../core/config/secrets/names.js';
import { parseExactJson } from '../../../core/primitives/exact-json.js';
import { type KeyPath, readKeyPath, valueAt, writeKeyPath } from '../../../core/primitives/key-path.js';
import { percentDecoded } from '../../../core/primitives/percent-decoded.js';
import { suggest } from '../../../core/primitives/suggest.js';
import type { CookieJar } from '../../../core/world/protocol.js';
import { hasPlaceholder } from '../placeholders.js';
import { isCookie, type Route } from '../route.js';
import type { CollectedResponse } from './response.js';

type Response = Pick<CollectedResponse, 'path' | 'headers' | 'body' | 'problem'>;

export interface Kept {
  readonly value: string;
  /** A cookie's value is still percent-encoded here, as a Cookie header needs it. */
  readonly asSent: string;
  /** False for a number or a boolean of a JSON body. */
  readonly isText: boolean;
  /** The path of the request that gave the value, from which a relative address starts. */
  readonly fromPath: string;
}

/** A value that no response gave. */
export const keptText = (value: string): Kept => ({ value, asSent: value, isText: true, fromPath: '/' });

/** Whether a kept value is a credential, by its name, its source, or a header that carries it. */
export function isCredential(name: string, source: string, routes: readonly Route[]): boolean {
  return [name, source, ...headersUsing(name, routes)].some((each) =>
    ['certain', 'likely'].includes(certaintyOf(each)),
  );
}

const headersUsing = (name: string, routes: readonly Route[]): string[] =>
  routes.flatMap(({ request: { headers } }) =>
    Object.keys(headers).filter((header) => hasPlaceholder(headers[header], name)),
  );

/** Returns a function that takes one value from a response. `routes` are the requests that may use the value. */
export function valueTaker(
  name: string,
  source: string,
  routes: readonly Route[],
): (response: Response, cookies: CookieJar | undefined) => Kept | { readonly problem: string } {
  const ofCookie = source.startsWith('cookie.');
  const usedIn = headersUsing(name, routes);
  const read = readerOf(source);
  return (response, cookies) => {
    const kept = read(response, (ofCookie && cookies?.values()) || NO_COOKIES);
    if ('problem' in kept) return kept;
    // A page's script reads a cookie decoded, as when it copies XSRF-TOKEN into a header.
    const value = ofCookie ? percentDecoded(kept.value) : kept.value;
    return usedIn.every((header) => HEADER_VALUE.test(isCookie(header) ? kept.value : value))
      ? { value, asSent: kept.value, isText: kept.isText, fromPath: response.path }
      : { problem: 'the value is not one line of ASCII text, so it does not fit a header. Keep another field.' };
  };
}

const NO_COOKIES: ReadonlyMap<string, string> = new Map();

/** A problem names what the response has, and never quotes a value, which may be a secret. */
type Reading = Pick<Kept, 'value' | 'isText'> | { readonly problem: string };

function readerOf(source: string): (response: Response, cookies: ReadonlyMap<string, string>) => Reading {
  const [, part, name = ''] = /^(header|cookie)\.(.*)/.exec(source) ?? [];
  if (part !== undefined)
    return ({ headers }, cookies) => {
      const all = part === 'cookie' ? cookies : new Map(headers);
      const value = all.get(part === 'cookie' ? name : name.toLowerCase());
      if (value) return { value, isText: true };
      return {
        problem: `the response has no ${part} ${name}. ${suggest(name, [...all.keys()], 'Check the request.')}`,
      };
    };
  const path = readKeyPath(source)?.slice(1) ?? [source];
  return ({ body, problem }) => {
    if (problem !== undefined) return { problem: `the response's body ${problem}.` };
    if (source !== 'body') return fieldOf(body, path);
    const value = body.trim();
    return value ? { value, isText: true } : { problem: 'the response has no body. Check the request.' };
  };
}

function fieldOf(body: string, path: KeyPath): Reading {
  let value: unknown;
  try {
    value = JSON.parse(body.trim());
  } catch {
    return {
      problem: "the response's body is not JSON. Keep all of it with `body`, or use header.NAME or cookie.NAME.",
    };
  }
  for (const [depth, step] of path.entries()) {
    const fields = typeof value === 'object' && value !== null ? Object.keys(value) : [];
    if (!fields.includes(String(step)))
      return {
        problem: `the response has no ${writeKeyPath(['body', ...path.slice(0, depth + 1)])}. ${suggest(String(step), fields, 'Check the request.')}`,
      };
    value = valueAt(value, [step]);
  }
  // JSON.parse is the faster, and rounds a long number, such as a 64-bit id.
  if (typeof value === 'number' && !Number.isSafeInteger(value))
    return { value: String(valueAt(parseExactJson(body.trim()), path)), isText: false };
  if (value === null || value === '') return { problem: 'that field of the response is empty. Check the request.' };
  return typeof value === 'object'
    ? { problem: `that field of the response is ${describeValue(value)}. Name a field inside it.` }
    : { value: String(value), isText: typeof value === 'string' };
}
