/** Finds the hosts that a variable or a command names. */

import type { Span } from '../../../core/config/secrets/spans.js';

/** The span covers the host and the port, and in a URL the login before them. */
export interface Address extends Span {
  readonly host: string;
  readonly port?: number;
  /** `url` has a scheme, `pair` is `host:port`, `field` is `host=…` in a connection string, and `bare` is a whole value. */
  readonly form: 'url' | 'pair' | 'field' | 'bare';
  readonly scheme?: string;
  /** With its `@`. */
  readonly login?: string;
}

const HOST = String.raw`(?<host>[\w][\w.-]*|\[[\da-f:]+\])`;
const PORT = String.raw`(?::(?<port>\d+|\{fromEnv:\w+\}))`;
/** A database's password may hold a slash or an at sign that nobody escaped. A web address may have either in its path. */
const LOGIN = String.raw`(?<login>[^\s/]*@(?![^\s?,]*@)|(?<=https?:\/\/)[^\s/]*@|(?<!https?:\/\/)[^\s/@:]*:(?!\d+[/,])\S*?@(?![^\s?,]*@))`;
const FORMS: readonly (readonly [Address['form'], RegExp])[] = [
  ['url', new RegExp(String.raw`(?<=(?<scheme>[a-z][a-z\d+.-]*):\/\/)${LOGIN}?${HOST}${PORT}?`, 'gi')],
  [
    'field',
    new RegExp(
      String.raw`(?<=(?:^|[\s;"'])(?:--)?(?:host|server|data source) ?= ?|(?:^|\s)(?:-h|--host) )${HOST}${PORT}?(?=$|[\s;,"'])`,
      'gi',
    ),
  ],
  ['pair', new RegExp(String.raw`(?<=^|[\s,;=("'@])${HOST}${PORT}(?![\w@:.-])`, 'g')],
];

/** `CACHE_DRIVER=redis` names no host, and neither do the names that a server is known by. */
const NAMES_HOST = /(HOSTS?|HOSTNAME|SERVERS?|ADDR|ADDRESS|ENDPOINT|URL|URI|BROKERS?|NODES?|SERVICE)$|HOST_NAME$/i;
const NAMES_NO_PEER = /ALLOWED|TRUSTED|ORIGIN|CORS|VIRTUAL_HOST|NO_PROXY/i;

/** What `DB_HOST`, `DB_PORT` and `DB_PASSWORD` have after their common stem. */
export const PART = /_*(HOSTS?|HOST_?NAME|SERVERS?|ADDR|ADDRESS|ENDPOINT|URL|URI|DSN|PORT|PASSWORD|PASSWD|PASS|PWD)$/i;

export const stemOf = (name: string): string => name.replace(PART, '').toUpperCase();

/** No variable gives the port of the host that this one names. */
export const lacksPort = (host: string, variables: readonly { readonly name: string }[]): boolean =>
  !variables.some(({ name }) => /PORT$/i.test(name) && stemOf(name) === stemOf(host));

export const isLoopback = (host: string): boolean =>
  /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/i.test(host);

export const namesHost = (name: string): boolean => NAMES_HOST.test(name) && !NAMES_NO_PEER.test(name);

/** `name` is that of the variable, if the text is its value. */
export function addressesIn(text: string, name = ''): Address[] {
  if (NAMES_NO_PEER.test(name)) return [];
  if (/^\d+(\.\d+){3}$/.test(text) || (namesHost(name) && /^(?!\d+$|true$|false$)\w[\w.-]*$/i.test(text)))
    return [{ from: 0, to: text.length, host: text, form: 'bare' }];
  const found = FORMS.flatMap(([form, pattern]) =>
    [...text.matchAll(pattern)].map(({ 0: whole, index, groups: { host = '', port, scheme, login } = {} }) => ({
      from: index,
      to: index + whole.length,
      form,
      host,
      port: Number(port) || undefined,
      scheme,
      login,
    })),
  );
  return found
    .filter((each, index) => !found.slice(0, index).some(({ from, to }) => each.from < to && from < each.to))
    .filter(({ scheme = '' }) => !/^(file|sqlite\d?|unix)\b/.test(scheme))
    .toSorted((a, b) => a.from - b.from);
}
