/** Takes the values of `keep` from a login's response. */

import { describeValue } from '../../../core/config/scalars.js';
import { parseExactJson } from '../../../core/primitives/exact-json.js';
import { type KeyPath, readKeyPath, valueAt, writeKeyPath } from '../../../core/primitives/key-path.js';
import { suggest } from '../../../core/primitives/suggest.js';
import type { Headers } from '../../../core/world/protocol.js';

export interface LoginResponse {
  headers: Headers;
  body: string;
  /** Completes "the body …". */
  problem?: string;
}

/** A problem names what the response has, and never quotes a value, which may be a secret. */
export function keptValue(
  source: string,
  { headers, body, problem }: LoginResponse,
  cookies: ReadonlyMap<string, string>,
): { readonly value: string } | { readonly problem: string } {
  const [, part, name = ''] = /^(header|cookie)\.(.*)/.exec(source) ?? [];
  if (part !== undefined) {
    const all = part === 'cookie' ? cookies : new Map(headers);
    const value = all.get(part === 'cookie' ? name : name.toLowerCase());
    if (value) return { value };
    return { problem: `the response has no ${part} ${name}. ${suggest(name, [...all.keys()], 'Check the request.')}` };
  }
  if (problem !== undefined) return { problem: `the response's body ${problem}.` };
  if (source === 'body')
    return body.trim() ? { value: body.trim() } : { problem: 'the response has no body. Check the request.' };
  return fieldOf(body, readKeyPath(source)?.slice(1) ?? [source]);
}

function fieldOf(body: string, path: KeyPath): ReturnType<typeof keptValue> {
  let value: unknown;
  try {
    value = parseExactJson(body.trim());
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
  if (value === null || value === '') return { problem: 'that field of the response is empty. Check the request.' };
  return typeof value === 'object'
    ? { problem: `that field of the response is ${describeValue(value)}. Name a field inside it.` }
    : { value: String(value) };
}
