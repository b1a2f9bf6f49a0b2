import { mean, sum } from 'd3-array';
import { BadInputError } from '../../../core/primitives/bad-input.js';

export type Scalar = number | boolean | string;

/** A list has a value for each site, or for each item of a setting. */
export type Value = Scalar | readonly Scalar[];

type Operation = (operands: readonly Value[], name: string) => Value;

export const COMPARISONS = ['<', '<=', '>', '>=', '==', '!='];

/** Twelve digits, so that 0.1 + 0.2 equals 0.3. */
const rounded = (value: number): number => Number(value.toPrecision(12));

function asNumber(value: Scalar | undefined, name: string): number {
  if (typeof value === 'number') return value;
  const fix =
    COMPARISONS.includes(name) && typeof value === 'boolean'
      ? 'Join two comparisons with "and".'
      : 'Name a figure that is a number.';
  throw new BadInputError(`"${name}" takes numbers, and is given ${value ?? 'too few'}. ${fix}`);
}

function asBoolean(value: Scalar | undefined, name: string): boolean {
  if (typeof value === 'boolean') return value;
  throw new BadInputError(
    `"and", "or" and "not" take comparisons, and "${name}" is given ${value ?? 'none'}. Write one in brackets: not (NAME.dropped > 0).`,
  );
}

/** Applies to each item where an operand is a list. */
function itemByItem(apply: (a: Scalar | undefined, b: Scalar | undefined, name: string) => Scalar): Operation {
  return (operands, name) => {
    const lists = operands.filter((operand) => typeof operand === 'object');
    const at = (index: number): Scalar => {
      const [a, b] = operands.map((operand) => (typeof operand === 'object' ? operand[index] : operand));
      return apply(a, b, name);
    };
    if (lists.some(({ length }) => length !== lists[0]?.length))
      throw new BadInputError(`"${name}" is given lists of different lengths. Use experiments with the same sites.`);
    return lists[0] ? lists[0].map((_, index) => at(index)) : at(0);
  };
}

function finite(value: number, name: string): number {
  if (Number.isFinite(value)) return rounded(value);
  throw new BadInputError(
    `"${name}" ${name === '/' ? 'divides by zero' : 'has no result'}. Check the figures that it is given.`,
  );
}

const arithmetic = (apply: (a: number, b: number) => number): Operation =>
  itemByItem((a, b, name) => finite(apply(asNumber(a, name), asNumber(b, name)), name));

const ordering = (holds: (a: number, b: number) => boolean): Operation =>
  itemByItem((a, b, name) => holds(asNumber(a, name), asNumber(b, name)));

/** Values of different types would always differ, which would make a claim that cannot fail. */
const equality = (wanted: boolean): Operation =>
  itemByItem((a, b, name) => {
    if (typeof a !== typeof b)
      throw new BadInputError(
        `"${name}" compares ${a} with ${b}, which are of different kinds. Compare like with like.`,
      );
    return (a === b) === wanted;
  });

const logic = (apply: (a: boolean, b: boolean) => boolean): Operation =>
  itemByItem((a, b, name) => apply(asBoolean(a, name), asBoolean(b, name)));

const overAll =
  (apply: (values: number[]) => number | undefined): Operation =>
  (operands, name) =>
    finite(apply(operands.flat().map((value) => asNumber(value, name))) ?? Number.NaN, name);

export const OPERATIONS: Readonly<Record<string, Operation>> = {
  '+': arithmetic((a, b) => a + b),
  '-': (operands, name) => arithmetic((a, b) => a - b)(operands.length === 1 ? [0, ...operands] : operands, name),
  '*': arithmetic((a, b) => a * b),
  '/': arithmetic((a, b) => a / b),
  '<': ordering((a, b) => a < b),
  '<=': ordering((a, b) => a <= b),
  '>': ordering((a, b) => a > b),
  '>=': ordering((a, b) => a >= b),
  '==': equality(true),
  '!=': equality(false),
  '&&': logic((a, b) => a && b),
  '||': logic((a, b) => a || b),
  '!': itemByItem((a, _, name) => !asBoolean(a, name)),
  abs: itemByItem((a, _, name) => Math.abs(asNumber(a, name))),
  round: itemByItem((a, digits = 0, name) => {
    const scale = 10 ** asNumber(digits, name);
    return finite(Math.round(rounded(asNumber(a, name) * scale)) / scale, name);
  }),
  min: overAll((values) => Math.min(...values)),
  max: overAll((values) => Math.max(...values)),
  sum: overAll((values) => sum(values)),
  mean: overAll((values) => mean(values)),
  count: (operands) => operands.flat().filter((value) => value !== false).length,
};
