/**
 * Schemas for scalars. YAML is parsed with every scalar left as text, so that `1.10` in `env` stays `1.10` and `"6"`
 * equals `6`. Each schema here converts the text to its type and canonical spelling.
 */
import * as z from 'zod';
import { SIGNALS } from '../primitives/signals.js';
import { suggest } from '../primitives/suggest.js';
import { amountOf, type Dimension, DURATION, RATE, readQuantity, SIZE, writeQuantity } from '../primitives/units.js';
import { LIMITS } from './limits.js';

type Read<Value> = { readonly value: Value } | { readonly problem: string };
type Scalar<Value> = z.ZodType<Value, unknown>;

export function scalar<Value>(
  wanted: string,
  jsonSchema: z.GlobalMeta,
  read: (text: string) => Read<NoInfer<Value>>,
): Scalar<Value> {
  const readAny = (input: unknown): Read<Value> => {
    if (input === undefined) return { problem: `is missing. Add ${wanted}.` };
    if (input === null) return { problem: `has no value. Write ${wanted}.` };
    if (typeof input === 'object') return { problem: `is ${describeValue(input)}. Write ${wanted}.` };
    return read(String(input));
  };
  return z
    .unknown()
    .transform((input, context) => {
      const result = readAny(input);
      if ('value' in result) return result.value;
      context.issues.push({ code: 'custom', message: result.problem, input, params: { type: typeof input } });
      return z.NEVER;
    })
    .meta(jsonSchema);
}

export function describeValue(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' ? 'a mapping' : `"${String(value)}"`;
}

function quantity(dimension: Dimension, least: 'zero' | 'above zero', most: string): Scalar<string> {
  const mostAmount = amountOf(most, dimension);
  const example = `50${dimension.offers[0]}`;
  const text = { type: 'string', pattern: '^(0|[0-9.]+ ?/?[A-Za-z]+)$', examples: [example] };
  const jsonSchema = least === 'zero' ? { anyOf: [text, { const: 0 }] } : text;
  return scalar(`a ${dimension.noun}, such as ${example}`, jsonSchema, (written) => {
    const reading = readQuantity(written, dimension);
    if ('problem' in reading) return reading;
    if (reading.amount === 0 && least === 'above zero') {
      return { problem: `"${written}" is too small. Write more than 0, such as ${example}.` };
    }
    if (reading.amount > mostAmount) {
      return { problem: `"${written}" is over the limit. Write ${most} at most.` };
    }
    return { value: writeQuantity(reading.amount, dimension) };
  });
}

export const duration = quantity(DURATION, 'zero', LIMITS.duration);
export const positiveDuration = quantity(DURATION, 'above zero', LIMITS.duration);
export const longDuration = quantity(DURATION, 'zero', LIMITS.modelDuration);
export const longPositiveDuration = quantity(DURATION, 'above zero', LIMITS.modelDuration);
export const size = quantity(SIZE, 'zero', LIMITS.size);
export const sizeLimit = quantity(SIZE, 'above zero', LIMITS.size);
export const rate = quantity(RATE, 'above zero', LIMITS.rate);

function numeric(type: 'integer' | 'number', minimum: number, maximum: number): Scalar<number> {
  const noun = type === 'integer' ? 'a whole number' : 'a number';
  const wanted = maximum === Infinity ? `${noun}, ${minimum} or more` : `${noun} from ${minimum} to ${maximum}`;
  const pattern = type === 'integer' ? /^\d+(\.0)?$/ : /^\d+(\.\d+)?$/;
  return scalar(wanted, { type, minimum, ...(maximum < Infinity && { maximum }) }, (written) => {
    const value = Number(written);
    if (pattern.test(written.trim()) && value >= minimum && value <= maximum) return { value };
    return { problem: `"${written}" does not fit. Write ${wanted}.` };
  });
}

export const integer = (minimum: number, maximum = Infinity): Scalar<number> => numeric('integer', minimum, maximum);
export const number = (minimum: number, maximum = Infinity): Scalar<number> => numeric('number', minimum, maximum);

export const flag = scalar<boolean>('true or false', { type: 'boolean' }, (written) => {
  if (/^(true|yes|on)$/i.test(written)) return { value: true };
  if (/^(false|no|off)$/i.test(written)) return { value: false };
  return { problem: `"${written}" does not fit. Write true or false.` };
});

export function oneOf<const Choice extends string>(
  choices: readonly Choice[],
  respell: (written: string) => string = (written) => written,
): Scalar<Choice> {
  return scalar(`one of: ${choices.join(', ')}`, { enum: [...choices] }, (written) => {
    const typed = respell(written.trim());
    const value = choices.find((choice) => choice.toLowerCase() === typed.toLowerCase());
    return value ? { value } : { problem: `"${written}" is unknown. ${suggest(typed, choices)}` };
  });
}

export const signal = oneOf(SIGNALS, (written) => written.replace(/^(SIG)?/i, 'SIG'));

export function textLike(pattern: RegExp, wanted: string): Scalar<string> {
  return scalar(wanted, { type: ['string', 'number', 'boolean'] }, (value) =>
    pattern.test(value) ? { value } : { problem: `${JSON.stringify(value)} does not fit. Write ${wanted}.` },
  );
}

export const text = textLike(/^[^\0]*$/, 'text, in quotes if it starts with { or [');
export const nonEmptyText = textLike(/^(?!\s*$)[^\0]*$/, 'some text');
export const urlPath = textLike(
  /^\/[!-~]*$/,
  'a path such as /health, percent-encoded and with no host: requests go only to the worker',
);
