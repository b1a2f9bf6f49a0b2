import type { Variables } from '../../../../core/config/secrets/find.js';

/**
 * Fills in variables as Compose and Dockerfiles do, nested defaults included. One with no value and no default is left as
 * it is, so that an error can name it, unless `unset` gives what stands for it.
 */
export function interpolate(text: string, variables: Variables, unset?: (name: string) => string): string {
  const start = /\$(?:\$|([A-Za-z_]\w*)|\{(\w+)(:?)([-+?]?))/.exec(text);
  if (!start) return text;
  const [opening, bare, braced, ifEmpty, operator] = start;
  const from = start.index + opening.length;
  const to = braced === undefined ? from : closingBrace(text, from) + 1;
  if (to === 0) return text;

  const name = bare ?? braced ?? '';
  const value = Object.hasOwn(variables, name) ? variables[name] : undefined;
  const isSet = ifEmpty ? Boolean(value) : value !== undefined;
  const word = (): string => interpolate(text.slice(from, to - 1), variables, unset);
  const filled = (): string => {
    if (opening === '$$') return '$';
    if (operator === '+') return isSet ? word() : '';
    return isSet ? (value ?? '') : operator === '-' ? word() : (unset?.(name) ?? text.slice(start.index, to));
  };
  return text.slice(0, start.index) + filled() + interpolate(text.slice(to), variables, unset);
}

/** -1 if the brace that was opened before `from` is never closed. */
function closingBrace(text: string, from: number): number {
  for (let index = from, depth = 1; index < text.length; index++) {
    depth += text[index] === '{' ? 1 : text[index] === '}' ? -1 : 0;
    if (depth === 0) return index;
  }
  return -1;
}
