/** Finds secrets in text, as they are and in the encodings that loggers commonly apply. */

export type Mask = (text: string) => string;

export const MASK = '***';
/** A longer secret is searched for in pieces, since a regular expression has a size limit. */
const PIECE_LENGTH = 256;
/** Shorter base64 or hexadecimal text turns up by chance. */
const LEAST_ENCODED_LENGTH = 6;

const SHORT_ESCAPES: Readonly<Record<string, string>> = { '\t': 't', '\r': 'r', '\b': 'b', '\f': 'f' };
const ENTITIES: Readonly<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
/** An escape has one backslash, and more if the text was escaped repeatedly. */
const BACKSLASHES = '\\\\{1,4}';

export function masker(secrets: readonly string[]): Mask {
  const forms = new Set(secrets.flatMap((secret) => [secret, ...encodingsOf(secret)]).flatMap(piecesOf));
  const patterns = [...forms].map((form) => new RegExp(form.replace(/\\+|[^A-Za-z0-9]/gu, patternOf), 'g'));
  return (text) => {
    // All are found before any is replaced, so that secrets which overlap are both masked whole.
    const spans = patterns
      .flatMap((pattern) => (text.search(pattern) < 0 ? [] : [...text.matchAll(pattern)]))
      .map(({ index, 0: found }) => ({ from: index, to: index + found.length }))
      .sort((a, b) => a.from - b.from);
    let masked = '';
    let end = 0;
    for (const { from, to } of spans) {
      if (from >= end) masked += text.slice(end, from) + MASK;
      end = Math.max(end, to);
    }
    return masked + text.slice(end);
  };
}

function piecesOf(text: string): string[] {
  const characters = [...text];
  return Array.from({ length: Math.ceil(characters.length / PIECE_LENGTH) }, (_, index) =>
    characters
      .slice(0, (index + 1) * PIECE_LENGTH)
      .slice(-PIECE_LENGTH)
      .join(''),
  );
}

function encodingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  // Inside longer text, as in Basic credentials, base64 depends on the offset. The characters at each end are shared.
  const embedded = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  const base64 = [bytes.toString('base64').replace(/=+$/, ''), ...embedded];
  const urlSafe = base64.map((text) => text.replaceAll('+', '-').replaceAll('/', '_'));
  const hex = bytes.toString('hex');
  return [...base64, ...urlSafe, hex, hex.toUpperCase()].filter(({ length }) => length >= LEAST_ENCODED_LENGTH);
}

/** Encoders differ in which characters they escape, so each character is matched in any of its forms. */
function patternOf(token: string): string {
  // A run of backslashes is one token: a choice for each would backtrack exponentially.
  if (token.startsWith('\\')) {
    const count = token.length;
    return `(?:(?:%(?:25)?5[cC]|${BACKSLASHES}(?:u005|x5)[cC]){${count}}|\\\\{${count},${4 * count}})`;
  }
  const point = token.codePointAt(0) ?? 0;
  const bytes = [...Buffer.from(token)];
  const units = token.split('').map((unit) => unit.charCodeAt(0));
  const literal = units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join('');
  const forms = [
    bytes.map((byte) => `%(?:25)?${hexPattern(byte, 2)}`).join(''),
    bytes.map((byte) => `${BACKSLASHES}x${hexPattern(byte, 2)}`).join(''),
    units.map((unit) => `${BACKSLASHES}u${hexPattern(unit, 4)}`).join(''),
    `${BACKSLASHES}(?:${SHORT_ESCAPES[token] ?? literal}|x${hexPattern(point, 2)}|U${hexPattern(point, 8)})`,
    `&(?:#0*${point}|#x0*${hexPattern(point, 1)}${token in ENTITIES ? `|${ENTITIES[token]}` : ''});`,
    ...(token === ' ' ? ['\\+', '%2[bB]'] : []),
    literal,
  ];
  return `(?:${forms.join('|')})`;
}

function hexPattern(value: number, digits: number): string {
  return value
    .toString(16)
    .padStart(digits, '0')
    .replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}
