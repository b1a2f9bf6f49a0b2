import { BadInputError } from '../../../core/primitives/bad-input.js';
import { formatList } from '../../../core/primitives/format.js';
import { commonDependence } from '../dagger.js';
import { FalseClaimError } from '../false-claim.js';
import type { Dependence, Figure, Sources } from '../figures.js';
import type { MarkerOptions } from '../marker-words.js';
import type { Claim } from '../markers.js';
import { COMPARISONS, OPERATIONS, type Value } from './operations.js';
import { type Expression, parseExpression, referencesIn } from './parse.js';
import { readReference } from './references.js';

/** Derived figures and claims. With real ranges, an expression is worked out at every combination of their ends. */

const MOST_RANGES = 10;

/** A value for each reference. */
type Case = ReadonlyMap<string, Value>;

export async function derivedFigure(text: string, options: MarkerOptions, sources: Sources): Promise<Figure> {
  const { expression, cases, dependsOn } = await prepare(text, options, sources);
  const results = cases.map((each) => evaluate(expression, each));
  if (results.every((result) => typeof result === 'number'))
    return { kind: 'number', ends: [Math.min(...results), Math.max(...results)], dependsOn };
  if (results.every((result) => typeof result === 'boolean')) return { kind: 'number', ends: results, dependsOn };
  throw new BadInputError(`"${text}" is not one number. For a list, use min(), max(), sum(), mean() or count().`);
}

/** A claim about a list must hold for every item. */
export async function checkClaim({ expression: text, options, sentence }: Claim, sources: Sources): Promise<void> {
  const { expression, cases } = await prepare(text, options, sources);
  for (const each of cases) {
    const results = [evaluate(expression, each)].flat();
    if (results.length === 0 || results.some((result) => typeof result !== 'boolean'))
      throw new BadInputError(`"${text}" is not true or false. Compare two figures, as in NAME.dropped > 0.`);
    if (results.includes(false))
      throw new FalseClaimError(
        `the claim "${text}" is false: ${whyFalse(expression, each)}`,
        sentence && `The text says: "${sentence}"`,
      );
  }
}

async function prepare(
  text: string,
  options: MarkerOptions,
  sources: Sources,
): Promise<{ expression: Expression; cases: Case[]; dependsOn?: Dependence }> {
  const expression = parseExpression(text);
  const names = referencesIn(expression);
  if (names.length === 0)
    throw new BadInputError(`"${text}" names no figure, so it can never change. Write one as NAME.METRIC.`);
  let cases: Case[] = [new Map()];
  let dependsOn: Dependence | undefined;
  for (const name of names) {
    const reference = await readReference(name, options, sources);
    dependsOn = commonDependence([dependsOn, reference.dependsOn]);
    cases = cases.flatMap((each) => [...new Set(reference.ends)].map((end) => new Map([...each, [name, end]])));
    if (cases.length > 2 ** MOST_RANGES)
      throw new BadInputError(`"${text}" is over the limit of ${MOST_RANGES} ranges. Split it.`);
  }
  // What holds at both ends of a range need not hold between them for these.
  if (cases.length > 1 && /!=|≠|\babs\s*\(/.test(text))
    throw new BadInputError(`"${text}" cannot be worked out over a real range. Use < or > in place of != and abs().`);
  return { expression, cases, dependsOn };
}

function evaluate(expression: Expression, values: Case): Value {
  if (expression.type === 'constant') return expression.value;
  if (expression.type === 'reference') return values.get(expression.text) as Value;
  const { name, operands } = expression;
  return OPERATIONS[name]?.(
    operands.map((operand) => evaluate(operand, values)),
    name,
  ) as Value;
}

/** Both sides of the comparison that failed, and the figures that they were made from. */
function whyFalse(expression: Expression, values: Case): string {
  const shown = (value: Value | undefined): string => [value].flat().join(', ');
  const figures = referencesIn(expression).map((name) => `${name} is ${shown(values.get(name))}`);
  if (expression.type !== 'operation') return formatList(figures);
  const { name, operands } = expression;
  const failed = name === '&&' && operands.find((operand) => [evaluate(operand, values)].flat().includes(false));
  if (failed) return whyFalse(failed, values);
  if (!COMPARISONS.includes(name)) return formatList(figures);
  const [left, right] = operands.map((operand) => shown(evaluate(operand, values)));
  const inputs = operands.some(({ type }) => type === 'operation') ? ` (${formatList(figures)})` : '';
  return `the left side is ${left}, and the right side is ${right}${inputs}`;
}
