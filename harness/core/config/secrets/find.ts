/** Finds the secrets that a text shows by its own form: in a URL, or after the name of a field, an option or a header. */

import { percentDecoded } from '../../primitives/percent-decoded.js';
import { canBeSecret, certaintyOf, isSecret, LEAST_SECRET_LENGTH, looksGenerated, passwordOptionOf } from './names.js';
import { type Span, shifted } from './spans.js';

/** A log also has sentences, such as "invalid token: expired", so less in it is taken for a secret. */
export type TextSort = 'data' | 'log';

/** Group 1 of each is the secret. */
const BY_FORM = [
  /:\/\/[^/:\s"]{0,256}:([^/\s"]{1,512})@/dg,
  // A password with a slash that nobody escaped, which is not a port before a path.
  /:\/\/[^/:@\s"]{0,256}:(?!(?:\d+|\$?\{[\w.]+\}|\$\w+)\/)([^@/\s"]{0,256}\/[^@\s"]{0,256})@/dg,
  /:\/\/([\w-]{20,256})@/dg,
  /(?<![^\s"'=])\w{1,64}:([^\s"]{1,256})@(?:tcp|unix)\(/dg,
  /\bjdbc:oracle:\w+:\w+\/([^@\s"]{1,256})@/dg,
  /\bBearer ((?=[\w.~+/-]{0,64}\d)[\w.~+/-]{8,}=*)/dg,
];
const MAY_HAVE_FORM = /@|Bearer /;
const MAY_HAVE_NAME = /pass|pw|pin|secret|token|key|auth|jwt|cookie|sess|sid|cred|sig|salt|dsn|hook|bearer|otp/i;

/** A name, and what parts it from its value: `name=`, `"name": `, `--name ` or `"--name", `. */
const NAME =
  /(?<![\w.%-])(?:([\w.%-]{2,80})(\]?(?:\\?["'])?[ \t]{0,3}(?:=>|=|:)[ \t]{0,3})|(--?[a-z][\w.-]{1,80})((?:\\?["'],)?[ \t]{1,3}|\\?["'],))/gi;
const SCHEME = /^(?:Bearer|Basic|Token|Digest|Negotiate|ApiKey) +/i;
/** An unquoted value ends at a space, a closing quote or the next field. */
const VALUE =
  /"((?:[^"\\\n]|\\.){0,4096})|'((?:'\\''|[^'\n]){0,4096})|\\"(.{0,4096}?)\\"|((?:(?:Bearer|Basic|Token) )?(?:(?![&;,] ?[\w .%[\]-]{1,64}=|[;,](?:\s|$)|,"|\\?["'](?:[\s,;)\]}]|$))\S){1,4096})/dy;
const COOKIES = /([^\s;"']{1,4096}(?:; ?[^\s;=]{1,256}=[^\s;"']{0,4096}){0,64})/dy;
/** As npm, yarn and `sh -x` show a command. */
const ECHOED_COMMAND = /^[>$+] |^npm \S+ command /;

export function findInText(text: string, sort: TextSort = 'data'): Span[] {
  const byForm = (MAY_HAVE_FORM.test(text) ? BY_FORM : [])
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .flatMap((match) => (canBeSecret(match[1] ?? '') ? { ...spanOfGroup(match), name: 'password' } : []));
  return MAY_HAVE_NAME.test(text) ? [...byForm, ...findNamed(text, sort)] : byForm;
}

function findNamed(text: string, sort: TextSort): Span[] {
  let end = 0;
  return [...text.matchAll(NAME)].flatMap((match): Span[] => {
    const [name = '', separator = ''] = match[1] === undefined ? match.slice(3) : match.slice(1);
    if (match.index < end || !MAY_HAVE_NAME.test(name)) return [];
    const isCookie = /cookie$/i.test(name);
    const certainty = isCookie ? 'certain' : certaintyOf(name);
    if (certainty === 'none' || (sort === 'log' && certainty !== 'certain')) return [];
    const valueAt = match.index + match[0].length;
    const pattern = isCookie && !/["'\\]/.test(text.charAt(valueAt)) ? COOKIES : VALUE;
    pattern.lastIndex = valueAt;
    const found = pattern.exec(text);
    if (!found) return [];
    const { from, to } = spanOfGroup(found);
    const value = text.slice(from, to);
    const isBare = from === valueAt;
    if (isBare && (/^\/\/|^[[{]$|^[[{]["']/.test(value) || (separator.trim() === '' && value.startsWith('-'))))
      return [];
    // As in `passwd:amd64`, or a host and its port.
    if (sort === 'log' && isBare && separator === ':') return [];
    const mayBeProse = isBare && separator !== '=' && /^[a-z]+[.,:]?$|^\W+$/i.test(value);
    if (sort === 'log' && mayBeProse && !ECHOED_COMMAND.test(text) && !(/\w[_-]/.test(name) && to === text.length))
      return [];
    const spans = shifted(isCookie ? findInCookies(value) : whole(name, value), from);
    end = spans.at(-1)?.to ?? end;
    return spans;
  });
}

function spanOfGroup({ indices }: RegExpMatchArray): Span {
  const [from = 0, to = 0] = indices?.slice(1).find(Boolean) ?? [];
  return { from, to };
}

/** The value, after a scheme such as `Bearer`, if it is a secret. */
function whole(name: string, value: string, certainty = certaintyOf(name)): Span[] {
  const from = SCHEME.exec(value)?.[0].length ?? 0;
  return isSecret(name, value.slice(from), certainty) ? [{ from, to: value.length, name }] : [];
}

/** For the whole value of a variable or a field. */
export function findInValue(name: string, value: string): Span[] {
  const spans = whole(name, value);
  return [...spans, ...findInCommandLine(value)];
}

export function findInHeader(name: string, value: string): Span[] {
  if (/^cookie$/i.test(name)) return findInCookies(value);
  const namesSecret = ['certain', 'likely'].includes(certaintyOf(name));
  const from = /authorization$/i.test(name) ? (/^[A-Za-z][\w-]* +(?=\S)/.exec(value)?.[0].length ?? 0) : 0;
  // `sid={sid}` only sends back what the login kept.
  if (/^\w+=\{\w+\}$/.test(value)) return [];
  return [...shifted(whole(name, value.slice(from), namesSecret ? 'certain' : undefined), from), ...findInText(value)];
}

function findInCookies(header: string): Span[] {
  return [...header.matchAll(/(?:([^=;\s]*)=)?([^;\s][^;]*)/dg)].flatMap(({ 1: name, 2: value = '', indices }) => {
    const [from = 0, to = 0] = indices?.[2] ?? [];
    const isNamed = name === undefined || certaintyOf(name) !== 'none';
    const isLong = value.length >= LEAST_SECRET_LENGTH || looksGenerated(value);
    return canBeSecret(value) && (isNamed || isLong) ? { from, to, name: name ?? 'cookie' } : [];
  });
}

/** The spans of each word of a command. */
export function findInArguments(words: readonly string[]): Span[][] {
  let shortOption: string | undefined;
  let isCurl = false;
  return words.map((word, index) => {
    const before = words[index - 1] ?? '';
    shortOption = passwordOptionOf(before) ?? shortOption;
    isCurl ||= /(^|\/)curl$/.test(before);
    const password = (from: number): Span[] => shifted(whole('password', word.slice(from)), from);
    if (before === shortOption && !word.startsWith('-')) return password(0);
    if (shortOption && word.startsWith(shortOption)) return password(shortOption.length);
    // For other programs than curl, `--user a:b` may name a user and a group.
    const afterColon = /^(-u|--user)$/.test(before) ? word.indexOf(':') + 1 : 0;
    if (afterColon > 0 && (isCurl || looksGenerated(word.slice(afterColon)))) return password(afterColon);

    const ofOption = /^--?[a-z][\w.-]+$/i.test(before) && !/^--|^-\w$/.test(word) ? whole(before, word) : [];
    const [start = '', name = '', separator] = /^([\w.-]+)(=|: *(?!\/\/))/.exec(word) ?? [];
    const rest = word.slice(start.length);
    // What follows `sh -c` is a script, which may begin with an assignment.
    const ofName =
      separator === undefined || /^-\w?c$/.test(before)
        ? []
        : separator === '='
          ? whole(name, rest)
          : findInHeader(name, rest);
    return [
      ...ofOption,
      ...shifted(ofName, start.length),
      ...(/\s/.test(word) ? findInScript(word) : findInText(word)),
    ];
  });
}

const SHELL_WORD = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s"'\\;|&])+/gs;

/** For a line that a shell runs, or that may be one. */
export function findInCommandLine(line: string): Span[] {
  return /\s/.test(line) ? findInScript(line) : findInText(line);
}

function findInScript(script: string): Span[] {
  const matches = [...script.matchAll(SHELL_WORD)];
  if (matches.length < 2) return findInText(script);
  const words = matches.map(({ 0: text, index }) => withoutQuotes(text, index));
  const ofWords = findInArguments(words.map(({ text }) => text)).flatMap((spans, index) =>
    shifted(spans, words[index]?.from ?? 0),
  );
  const inQuotes = ofWords.flatMap((span) => {
    const { text, from } = withoutQuotes(script.slice(span.from, span.to), span.from);
    return canBeSecret(text) ? { ...span, from, to: from + text.length } : [];
  });
  return [...inQuotes, ...findInText(script)];
}

const withoutQuotes = (text: string, from: number): { readonly text: string; readonly from: number } =>
  /^(["']).*\1$/s.test(text) ? { text: text.slice(1, -1), from: from + 1 } : { text, from };

/** The secrets at these spans, as they are written and as the program that reads them has them. */
export function valuesAt(text: string, spans: readonly Span[]): string[] {
  return spans.flatMap(({ from, to }) => {
    const written = text.slice(from, to);
    const login = /Basic +$/i.test(text.slice(Math.max(0, from - 16), from)) ? basicLogin(written) : [];
    const unescaped = written.replaceAll("'\\''", "'").replace(/\\(["\\/$ ])/g, '$1');
    return [written, percentDecoded(written), percentDecoded(written.replaceAll('+', ' ')), unescaped, ...login];
  });
}

function basicLogin(encoded: string): string[] {
  if (!/^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}(?:==)?|[A-Za-z\d+/]{3}=?)?$/.test(encoded)) return [];
  const login = new TextDecoder().decode(Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0)));
  const colon = login.indexOf(':');
  // An API key is often sent as the user, with no password.
  return colon < 0 ? [] : [login.slice(colon + 1) || login.slice(0, colon)];
}

export const secretsInText = (text: string): string[] => valuesAt(text, findInText(text));

export const secretsInArguments = (words: readonly string[]): string[] =>
  findInArguments(words).flatMap((spans, index) => valuesAt(words[index] ?? '', spans));

export type Variables = Readonly<Record<string, string | undefined>>;

export const secretsInVariables = (variables: Variables): string[] =>
  Object.entries(variables).flatMap(([name, value = '']) => valuesAt(value, findInValue(name, value)));

/** For a value that the experiment declares a secret, whatever its name. */
export const declaredSecret = (value: string): string[] => [
  value,
  ...valuesAt(
    value,
    [...findInHeader('authorization', value), ...findInText(value)].filter(({ from }) => from > 0),
  ),
];

/** The secrets in the options of a command that a log shows. The program may go on to log them with no name. */
export const secretsInEcho = (line: string): string[] =>
  ECHOED_COMMAND.test(line) ? valuesAt(line, findInCommandLine(line)) : [];
