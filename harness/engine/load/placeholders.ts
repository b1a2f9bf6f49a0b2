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

/** Fills in what differs from request to request. Neither value ever needs escaping. */
export type Fill = (id: string, n: number) => string;

/** Text with no `{id}` and no `{n}` comes back as text. A value is never searched for further placeholders. */
export function compile(
  text: string,
  values: ReadonlyMap<string, string>,
  escaped: (value: string) => string,
): string | Fill {
  const varying: { readonly before: string; readonly isId: boolean }[] = [];
  let [fixed, end] = ['', 0];
  for (const { name, index } of placeholdersIn(text)) {
    const value = values.get(name);
    if (value === undefined && name !== 'id' && name !== 'n') continue;
    fixed += text.slice(end, index);
    end = index + name.length + 2;
    if (value !== undefined) fixed += escaped(value);
    else {
      varying.push({ before: fixed, isId: name === 'id' });
      fixed = '';
    }
  }
  const rest = fixed + text.slice(end);
  if (varying.length === 0) return rest;
  return (id, n) => {
    let filled = '';
    for (const { before, isId } of varying) filled += before + (isId ? id : n);
    return filled + rest;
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
