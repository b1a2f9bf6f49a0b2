/** The secrets that an experiment's settings hold, and the settings without them. The settings need not be valid. */

import { isMapping, type KeyPath, leavesOf } from '../../primitives/key-path.js';
import {
  findInArguments,
  findInCommandLine,
  findInHeader,
  findInText,
  findInValue,
  secretsInText,
  valuesAt,
} from './find.js';
import { MASK } from './mask.js';
import { searchFor } from './search.js';
import { replaceSpans, type Span } from './spans.js';

/** These can hold a path, a host name or a token, so a baseline keeps only a digest of them. */
const PRIVATE_KEYS: readonly unknown[] = ['command', 'args', 'cwd', 'env', 'headers', 'body', 'json', 'log'];
const PATH_KEYS: readonly unknown[] = ['path', 'http'];
const OTHER_TEXT_KEYS: readonly unknown[] = ['description', 'text', 'reply', 'output'];
/** The keys below these are the user's own names. */
const NAMING_KEYS: readonly unknown[] = ['mix', 'services', 'keep', 'sites', 'requires', 'invariants'];
/** What a request fills in. These stay beside a mask, since they decide what a request is. */
const PLACEHOLDERS = /\{(?:id|n|run)\}/g;

/** Has no space, so that a path with it is still valid, and says nothing about the secret. */
export const SETTING_MASK = '[masked]';

/** Also finds the masks of earlier releases. */
export const hasMask = (text: string): boolean => /\[masked(?:\]|, digest )|[?#]masked-[0-9a-f]{8}/.test(text);

export const isPrivate = (path: KeyPath): boolean => path.some((step) => PRIVATE_KEYS.includes(step));

/** The key that makes this setting free text. Any other setting is a number, a quantity or a word of ours. */
function textKeyOf(path: KeyPath): unknown {
  if (path.at(-1) === 'fromEnv' || path[0] === 'expect') return undefined;
  return path.find(
    (step, index) =>
      !NAMING_KEYS.includes(path[index - 1]) &&
      [PRIVATE_KEYS, PATH_KEYS, OTHER_TEXT_KEYS].some((keys) => keys.includes(step)),
  );
}

export const isFreeText = (path: KeyPath): boolean => textKeyOf(path) !== undefined;

/** A setting as a baseline counts them: one value, or a list that has no mapping in it. */
interface Setting {
  readonly path: KeyPath;
  readonly value: unknown;
  /** The setting's values as text, each with the secrets that it shows by its form. */
  readonly texts: readonly { readonly text: string; readonly spans: readonly Span[] }[];
}

function mapSettings(value: unknown, path: KeyPath, map: (setting: Setting) => unknown): unknown {
  if (isMapping(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, mapSettings(item, [...path, key], map)]),
    );
  if (Array.isArray(value) && value.flat(Infinity).some(isMapping))
    return value.map((item, index) => mapSettings(item, [...path, index], map));
  const key = textKeyOf(path);
  if (key === undefined || value === null || value === undefined) return value;
  const texts = leavesOf(value).map(([, leaf]) => String(leaf));
  const isArguments = Array.isArray(value) && key !== 'json';
  const spans = isArguments ? findInArguments(texts) : texts.map((text) => findUnder(key, path, text));
  return map({ path, value, texts: texts.map((text, index) => ({ text, spans: spans[index] ?? [] })) });
}

function findUnder(key: unknown, path: KeyPath, text: string): Span[] {
  const name = String(path.findLast((step) => typeof step === 'string'));
  if (key === 'headers' && name !== key) return findInHeader(name, text);
  if (key === 'env' || key === 'json') return findInValue(name, text);
  if (key === 'command' || key === 'args') return findInCommandLine(text);
  return findInText(text, key === 'description' || key === 'log' ? 'log' : 'data');
}

/** `path` leads to these settings, if they are only a part. */
export function secretsInSettings(settings: unknown, path: KeyPath = []): string[] {
  const secrets: string[] = [];
  mapSettings(settings, path, ({ texts }) => {
    for (const { text, spans } of texts) secrets.push(...valuesAt(text, spans));
  });
  return secrets;
}

/** For a value that is known only as text, and without the rest of the experiment, such as one word of a command. */
export const mayHoldSecret = (path: KeyPath, text: string): boolean =>
  (typeof path.at(-1) === 'number' && isFreeText(path)) ||
  secretsInSettings(text, path).length > 0 ||
  secretsInText(text).length > 0;

/** A secret that one setting names is also searched for in all the others, as are the `known` ones. */
export function withSecretsReplaced<Settings>(
  settings: Settings,
  known: readonly string[],
  replacement: (secret: string, name: string | undefined) => string,
  path: KeyPath = [],
): Settings {
  const search = searchFor([...known, ...secretsInSettings(settings, path)]);
  return mapSettings(settings, path, (setting) => {
    let index = 0;
    const rewritten = (leaf: unknown): unknown => {
      if (Array.isArray(leaf)) return leaf.map(rewritten);
      const { text = '', spans: named = [] } = setting.texts[index++] ?? {};
      // A PIN may equal the port by chance.
      const spans = setting.path.at(-1) === 'PORT' ? named : [...named, ...search(text)];
      // A path must keep its first slash to be valid.
      const least = PATH_KEYS.includes(textKeyOf(setting.path)) ? 1 : 0;
      const inside = spans.map((span) => ({ ...span, from: Math.max(span.from, least) }));
      return spans.length === 0 ? leaf : replaceSpans(text, inside, replacement);
    };
    return rewritten(setting.value);
  }) as Settings;
}

export const maskedSettings = <Settings>(
  settings: Settings,
  known: readonly string[] = [],
  path: KeyPath = [],
): Settings =>
  withSecretsReplaced(settings, known, (secret) => SETTING_MASK + (secret.match(PLACEHOLDERS) ?? []).join(''), path);

export const shownCommand = (words: readonly string[], known: readonly string[]): string =>
  withSecretsReplaced(words, known, () => MASK, ['command']).join(' ');

/** The settings with each free text mapped. */
export function withTexts<Settings>(settings: Settings, map: (text: string, path: KeyPath) => string): Settings {
  const mapped = (value: unknown, path: KeyPath): unknown =>
    Array.isArray(value)
      ? value.map((item) => mapped(item, path))
      : typeof value === 'string'
        ? map(value, path)
        : value;
  return mapSettings(settings, [], ({ value, path }) => mapped(value, path)) as Settings;
}
