import jsep from 'jsep';
import { BadInputError } from '../../../core/primitives/bad-input.js';
import { formatNumber } from '../../../core/primitives/format.js';
import { suggest } from '../../../core/primitives/suggest.js';
import { metricAmountOf } from '../../../core/primitives/units.js';
import { OPERATIONS } from './operations.js';

export type Expression =
  | { readonly type: 'constant'; readonly value: number | boolean | string }
  /** `NAME.FIGURE`. */
  | { readonly type: 'reference'; readonly text: string }
  | { readonly type: 'operation'; readonly name: string; readonly operands: readonly Expression[] };

const LONGEST = 2000;
const SPELLINGS: Readonly<Record<string, string>> = {
  and: '&&',
  or: '||',
  not: '!',
  '=': '==',
  '≤': '<=',
  '≥': '>=',
  '≠': '!=',
  '×': '*',
  '÷': '/',
  '−': '-',
};
const TOKENS = {
  quoted: /"[^"]*"|'[^']*'/u,
  rate: /[\d.]+\/[smh](?![\p{L}\p{N}_.-])/u,
  /** Hyphens and dots belong to a word, as in graceful-50ms.dropped. */
  word: /[\p{L}\p{N}][\p{L}\p{N}_.[\]-]*/u,
  respeltSign: /(?<![<>=!])=(?!=)|[≤≥≠×÷−]/u,
};
const TOKEN = new RegExp(
  Object.values(TOKENS)
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

export function parseExpression(text: string): Expression {
  if (text.length > LONGEST)
    throw new BadInputError(`the expression is over the limit of ${formatNumber(LONGEST)} characters. Shorten it.`);
  const unreadable = (why: string): BadInputError =>
    new BadInputError(
      `"${text}" cannot be read: ${why}. Write figures as NAME.METRIC, a minus with spaces round it, and decimals with a point.`,
    );
  // The parser would read a hyphen as a minus, so each word is handed to it as a numbered name.
  const words: string[] = [];
  const numbered = text
    .replace(/\s/g, ' ')
    .replace(/[“”]/g, '"')
    .replace(TOKEN, (token) => {
      if (/^["']/.test(token)) return token;
      return Object.hasOwn(SPELLINGS, token) ? `${SPELLINGS[token]}` : `$${words.push(token) - 1}`;
    });
  const wordOf = (node: jsep.Expression): string => words[Number(String(node.name).slice(1))] ?? '';

  const convert = (node: jsep.Expression): Expression => {
    const core = node as jsep.CoreExpression;
    const operation = (name: string, operands: jsep.Expression[]): Expression => {
      if (!Object.hasOwn(OPERATIONS, name))
        throw new BadInputError(
          `"${name}" is not an operator or a function. ${suggest(name, Object.keys(OPERATIONS))}`,
        );
      return { type: 'operation', name, operands: operands.map(convert) };
    };
    if (core.type === 'BinaryExpression') return operation(core.operator, [core.left, core.right]);
    if (core.type === 'UnaryExpression') return operation(core.operator, [core.argument]);
    if (core.type === 'CallExpression') return operation(wordOf(core.callee), core.arguments);
    if (core.type === 'Literal') return { type: 'constant', value: core.value as string | number };
    if (core.type !== 'Identifier') throw unreadable('it is not one expression');
    const word = wordOf(core);
    const value = word === 'true' || word === 'false' ? word === 'true' : metricAmountOf(word);
    if (value !== undefined) return { type: 'constant', value };
    if (!/\.\p{L}/u.test(word)) throw unreadable(`"${word}" is not a figure or a number`);
    return { type: 'reference', text: word };
  };
  try {
    return convert(jsep(numbered));
  } catch (error) {
    throw error instanceof Error && 'description' in error
      ? unreadable('an operand or a bracket is missing or misplaced')
      : error;
  }
}

export function referencesIn(expression: Expression): string[] {
  if (expression.type === 'operation') return [...new Set(expression.operands.flatMap(referencesIn))];
  return expression.type === 'reference' ? [expression.text] : [];
}
