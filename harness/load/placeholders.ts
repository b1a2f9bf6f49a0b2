/** Finds placeholders such as `{id}` in the text of a request, and fills them in. */

export const BUILT_IN_NAMES = ['id', 'n', 'run'];

const PLACEHOLDER = /\{([A-Za-z]\w*)\}/g;
const GRAPHQL = /"query"\s*:\s*"|^\s*(query|mutation|\{\s*\w+\s*[({])/;

export interface Placeholder {
  readonly name: string;
  readonly index: number;
}

/** Every word in braces, but for a GraphQL selection such as `orders{id}`. */
export function placeholdersIn(text: string): Placeholder[] {
  const isGraphQl = GRAPHQL.test(text);
  return [...text.matchAll(PLACEHOLDER)].flatMap(({ 0: whole, 1: name = '', index }) => {
    const [before, after] = [
      text.slice(Math.max(0, index - 2), index),
      text.slice(index + whole.length, index + whole.length + 2),
    ];
    return isGraphQl && /[\w)] ?$/.test(before) && /^(\\n|[\s},\w])/.test(after) ? [] : { name, index };
  });
}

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
