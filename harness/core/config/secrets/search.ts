/** Finds known secrets in text, as they are and in the encodings that loggers commonly apply. */

import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils';
import { isDistinctive, LEAST_SECRET_LENGTH, looksGenerated } from './names.js';
import type { Span } from './spans.js';

/** A longer secret is searched for in pieces, since a regular expression has a size limit. */
const PIECE_LENGTH = 256;
/** Shorter base64 or hexadecimal text turns up by chance. */
const LEAST_ENCODED_LENGTH = 6;

const SHORT_ESCAPES: Readonly<Record<string, string>> = { '\t': 't', '\r': 'r', '\b': 'b', '\f': 'f' };
const ENTITIES: Readonly<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
/** An escape has one backslash, and more if the text was escaped repeatedly. */
const BACKSLASHES = '\\\\{1,4}';

/** In a log, a word may follow an escape or a colour code directly. */
const WORD_START = '(?<=^|[^A-Za-z0-9]|%[0-9A-Fa-f]{2}|\\\\[nrt]|\\[[0-9;]{0,16}m)';

export type Search = (text: string) => Span[];

export function searchFor(secrets: readonly string[]): Search {
  const parts = new Set(secrets.flatMap(linesOf).filter(isDistinctive));
  const forms = [...new Set([...parts].flatMap((part) => [part, ...encodingsOf(part)]).flatMap(piecesOf))];
  const searches = forms.map(searchOfForm);
  const mayMatch = new RegExp(forms.map((form) => plainPartOf(form).slice(0, LEAST_ENCODED_LENGTH)).join('|'));
  return (text) => (mayMatch.test(text) ? searches.flatMap((search) => search(text)) : []);
}

/** No encoding changes letters and digits, so their longest run rules out most texts quickly. */
const plainPartOf = (form: string): string =>
  form.split(/[^A-Za-z0-9]+/).reduce((best, part) => (part.length > best.length ? part : best));

/** Logs are masked line by line. A short line of a long secret, such as a closing brace, tells nothing. */
function linesOf(secret: string): string[] {
  const lines = secret.trim().split(/\s*\n\s*/);
  return lines.length === 1
    ? lines
    : lines.filter((line) => line.length >= LEAST_SECRET_LENGTH || looksGenerated(line));
}

function searchOfForm(form: string): Search {
  const plainPart = plainPartOf(form);
  let pattern: RegExp | undefined;
  return (text) => {
    if (!text.includes(plainPart)) return [];
    pattern ??= new RegExp(bounded(form, form.replace(/\\+|[^A-Za-z0-9]/gu, patternOf)), 'g');
    return [...text.matchAll(pattern)].map(({ index, 0: found }) => ({ from: index, to: index + found.length }));
  };
}

/** A short secret is found only as a word of its own, and a number not inside a longer one, an address or a UUID. */
function bounded(form: string, pattern: string): string {
  if (/^[0-9a-f]{1,15}$/.test(form))
    return `${WORD_START}(?<![0-9a-f]{4}-|[0-9]\\.)${pattern}(?![A-Za-z0-9]|-[0-9a-f]{4}|\\.[0-9])`;
  return form.length < LEAST_SECRET_LENGTH && !looksGenerated(form)
    ? `${WORD_START}${pattern}(?![A-Za-z0-9])`
    : pattern;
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
  const bytes = utf8ToBytes(secret);
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
  // Inside longer text, as in Basic credentials, base64 depends on the offset. The characters at each end are shared.
  const embedded = [0, 1, 2].map((offset) =>
    btoa('\0'.repeat(offset) + binary).slice(
      Math.ceil((offset * 4) / 3),
      Math.floor(((offset + bytes.length) * 4) / 3),
    ),
  );
  const base64 = [btoa(binary).replace(/=+$/, ''), ...embedded];
  const urlSafe = base64.map((text) => text.replaceAll('+', '-').replaceAll('/', '_'));
  const hex = bytesToHex(bytes);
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
  const bytes = [...utf8ToBytes(token)];
  const units = token.split('').map((unit) => unit.charCodeAt(0));
  const literal = units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join('');
  const forms = [
    bytes.map((byte) => `%(?:25)?${hexPattern(byte, 2)}`).join(''),
    bytes.map((byte) => `${BACKSLASHES}x${hexPattern(byte, 2)}`).join(''),
    units.map((unit) => `${BACKSLASHES}u${hexPattern(unit, 4)}`).join(''),
    `${BACKSLASHES}(?:${SHORT_ESCAPES[token] ?? literal}|x${hexPattern(point, 2)}|U${hexPattern(point, 8)})`,
    `&(?:#0*${point}|#x0*${hexPattern(point, 1)}${token in ENTITIES ? `|${ENTITIES[token]}` : ''});`,
    ...(token === ' ' ? ['\\+', '%2[bB]'] : []),
    // As a shell's single quotes hold one.
    ...(token === "'" ? [`'${BACKSLASHES}''`, `'"'"'`] : []),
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
