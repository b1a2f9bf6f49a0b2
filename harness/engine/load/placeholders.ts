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

/** Text in which nothing varies comes back as text. A value is never searched for further placeholders. */
export function compile<Own>(
  text: string,
  lookUp: (name: string) => string | Fill<Own> | undefined,
): string | Fill<Own> {
  const varying: { readonly before: string; readonly fill: Fill<Own> }[] = [];
  let [fixed, end] = ['', 0];
  for (const { name, index } of placeholdersIn(text)) {
    const value = lookUp(name);
    if (value === undefined) continue;
    fixed += text.slice(end, index);
    end = index + name.length + 2;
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

/** How a value is written into this path. A whole address, as in a Location header, loses its host: requests go only to the worker. */
export function pathEscape(path: string): (value: string) => string {
  if (path.startsWith('/')) return encodeURIComponent;
  return (address) => {
    const { pathname, search } = URL.canParse(address, 'http://worker') ? new URL(address, 'http://worker') : {};
    return pathname?.startsWith('/') ? (pathname + search).replaceAll(' ', '%20') : `/${encodeURIComponent(address)}`;
  };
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
