/** Reads an env file by Compose's rules. The parsers of Node and dotenv differ from them in colons, bare names, comments and quotes. */

import { BadInputError } from '../../../../core/primitives/bad-input.js';

export interface Assignment {
  readonly name: string;
  readonly value: string;
  /** The value was in single quotes, so no variable in it is filled in. */
  readonly isLiteral: boolean;
  readonly line: number;
}

const BLANK_OR_COMMENT = /\s+|#.*/y;
const NAME = /(?:export[ \t]+)?([\p{L}\p{N}_.[\]-]*)[^\S\n]*(?:([=:])[^\S\n]*|\n|$)/uy;
const VALUE = /"((?:[^"\\]|\\[\s\S])*)"|'((?:[^'\\]|\\[\s\S])*)'|(?!["'])([^\n]*)/y;
const ESCAPES: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  $: '$$',
  '"': '"',
  '\\': '\\',
};

export function readEnvFile(text: string, source: string): Assignment[] {
  const assignments: Assignment[] = [];
  let [offset, line] = [0, 1];
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    offset += match?.[0].length ?? 0;
    line += match?.[0].match(/\n/g)?.length ?? 0;
    return match;
  };
  // The line is not quoted, since it may hold a secret.
  const refuse = (message: string): never => {
    throw new BadInputError({ place: { source, line }, message });
  };

  while (offset < text.length) {
    if (take(BLANK_OR_COMMENT)) continue;
    const firstLine = line;
    const [, name = '', separator] =
      take(NAME) ??
      refuse('has no valid name, so Compose refuses the file. Write NAME=value, with no space in the name.');
    // A bare name takes its value from the environment, which wins in any case.
    if (separator === undefined) continue;
    const [, doubleQuoted, singleQuoted, bare = ''] =
      take(VALUE) ?? refuse('has a quote that is never closed, so Compose refuses the file. Close it.');
    const value =
      doubleQuoted?.replace(/\\(?:0([0-7]{3})|(.))/g, (whole, octal?: string, letter = '') =>
        octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? whole),
      ) ??
      singleQuoted?.replace(/\\[\s\S]/g, (pair) => (pair === "\\'" ? "'" : pair)) ??
      (bare.split(' #')[0] ?? '').trimEnd();
    assignments.push({ name, value, isLiteral: singleQuoted !== undefined, line: firstLine });
  }
  return assignments;
}
