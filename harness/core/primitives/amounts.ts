/** Converts quantities that the schema has accepted to numbers. */
import { amountOf, BYTES_PER_MIB, DURATION, SIZE } from './units.js';

export const ms = (text: string): number => amountOf(text, DURATION);
export const bytes = (text: string): number => Math.round(amountOf(text, SIZE));
export const mib = (text: string): number => bytes(text) / BYTES_PER_MIB;

export function mapDefined<Input, Output>(
  value: Input | undefined,
  convert: (value: Input) => Output,
): Output | undefined {
  return value === undefined ? undefined : convert(value);
}
