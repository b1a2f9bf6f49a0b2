/** Finds placeholders such as `{id}` in the text of a request, and fills them in. */

import { selectionsIn } from './graphql.js';

export const BUILT_IN_NAMES = ['id', 'n', 'run'];

const PLACEHOLDER = /\{([A-Za-z]\w*)\}/g;

export interface Placeholder {
  readonly name: string;
  readonly index: number;
}

/** Every word in braces, but for a GraphQL selection such as `orders{id}`. */
export function placeholdersIn(text: string): Placeholder[] {
  const selections = new Set(selectionsIn(text));
  return [...text.matchAll(PLACEHOLDER)].flatMap(({ 1: name = '', index }) =>
    selections.has(index) ? [] : { name, index },
  );
}

export const hasPlaceholder = (text: unknown, ...names: readonly string[]): boolean =>
  typeof text === 'string' && placeholdersIn(text).some(({ name }) => names.includes(name));

/** Fills in what differs from request to request. */
export type Fill<Own> = (own: Own) => string;

/** Undefined for a name that has no value. */
export type LookUp<Own> = (name: string) => string | Fill<Own> | undefined;

/**
 * Text in which nothing varies comes back as text. A value is never searched for further placeholders. Where a placeholder
 * is a whole value of compact JSON, what `lookUpJson` gives replaces its quotes too.
 */
export function compile<Own>(text: string, lookUp: LookUp<Own>, lookUpJson?: LookUp<Own>): string | Fill<Own> {
  const varying: { readonly before: string; readonly fill: Fill<Own> }[] = [];
  let [fixed, end] = ['', 0];
  for (const { name, index } of placeholdersIn(text)) {
    const after = index + name.length + 2;
    const json = lookUpJson && isWholeValue(text, index, after) ? lookUpJson(name) : undefined;
    const value = json ?? lookUp(name);
    if (value === undefined) continue;
    const quote = json === undefined ? 0 : 1;
    fixed += text.slice(end, index - quote);
    end = after + quote;
    if (typeof value === 'string') fixed += value;
    else {
      varying.push({ before: fixed, fill: value });
      fixed = '';
    }
  }
  const rest = fixed + text.slice(end);
  if (varying.length === 0) return rest;
  return (own) => {
    let filled = '';
    for (const { before, fill } of varying) filled += before + fill(own);
    return filled + rest;
  };
}

/** Between quotes that are not escaped, and no key. */
const isWholeValue = (json: string, from: number, to: number): boolean =>
  json[from - 1] === '"' && json[from - 2] !== '\\' && json[to] === '"' && json[to + 1] !== ':';

/** Where an address leads from the request to `fromPath`, as a Location does. The host is dropped: requests go only to the worker. */
export function pathOfAddress(address: string, fromPath: string): string {
  const base = `http://worker${fromPath}`;
  const { pathname, search } = URL.canParse(address, base) ? new URL(address, base) : {};
  return pathname?.startsWith('/') ? (pathname + search).replaceAll(' ', '%20') : `/${encodeURIComponent(address)}`;
}

/** How a value is written into a body of this type. */
export function bodyEscape(contentType: string | undefined, body: string): (value: string) => string {
  if (contentType === undefined ? /^\s*[[{]/.test(body) : /json|graphql/i.test(contentType))
    return (value) => JSON.stringify(value).slice(1, -1);
  if (/urlencoded/i.test(contentType ?? '')) return encodeURIComponent;
  if (/xml|html/i.test(contentType ?? ''))
    return (value) => value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  return String;
}
