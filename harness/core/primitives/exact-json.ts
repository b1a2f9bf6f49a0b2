import { isSafeNumber, parse } from 'lossless-json';

/** As `JSON.parse`, but a number that would lose digits, such as a 64-bit id, comes back as the text that it was written as. */
export const parseExactJson = (text: string): unknown =>
  parse(text, null, {
    parseNumber: (digits) => (isSafeNumber(digits, { approx: true }) ? Number(digits) : digits),
    onDuplicateKey: ({ newValue }) => newValue,
  });
