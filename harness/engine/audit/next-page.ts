/** How a listing says that it goes on. */

import LinkHeader from 'http-link-header';
import { describeValue } from '../../core/config/scalars.js';
import { isMapping, pathOfKey, valueAt } from '../../core/primitives/key-path.js';
import type { Headers } from '../../core/world/protocol.js';

const LOOPBACK_NAMES = ['127.0.0.1', '[::1]', 'localhost'];
const NEXT_KEY = /^((odata)?next(page)?(url|uri|link|cursor|token)?|continuationtoken|lastevaluatedkey)$/;
const MORE_KEY = /^(hasmore|hasnext|hasnextpage|istruncated)$/;
const DEEPEST_ENVELOPE = 4;

export const READ_EVERY_RECORD =
  'Have the audit list every record: set audit.next, raise the size of a page, or read the store with audit.command';

export const LINK_HEADER = 'header.link';
/** Stands in `audit.http` for a cursor, a token or a page's number. */
export const CURSOR = '{next}';

export interface PageResponse {
  readonly path: string;
  readonly headers: Headers;
  readonly json: unknown;
  /** The worker's own: its address, and the Host header that was sent. */
  readonly hosts: readonly [address: string, ...others: string[]];
}

/** `absent`: the response has no such field, not even an empty one. A problem never quotes a query, which may hold a secret. */
export type NextPage = { readonly path: string } | { readonly problem: string } | 'last' | 'absent';

/** The first page has no cursor, so the parameter that holds one is left out. */
export function firstPage(listing: string): string {
  const [path = '', query] = listing.split(/\?(.*)/);
  if (!query?.includes(CURSOR)) return listing;
  const others = query.split('&').filter((parameter) => !parameter.includes(CURSOR));
  return others.length > 0 ? `${path}?${others.join('&')}` : path;
}

/** `source` is the value of `audit.next`, and `listing` that of `audit.http`. */
export function nextPage(source: string, listing: string, response: PageResponse): NextPage {
  try {
    const value = valueOfField(source, response);
    if (value === undefined) return 'absent';
    if (!value) return 'last';
    if (typeof value !== 'string' && typeof value !== 'number')
      return {
        problem: `its ${source} is ${describeValue(value)}. In audit.next, name a field with an address or a cursor`,
      };
    if (listing.includes(CURSOR)) return { path: listing.replaceAll(CURSOR, encodeURIComponent(value)) };
    if (source === LINK_HEADER || /^(\/|https?:\/\/)|\?/.test(String(value))) return onWorker(String(value), response);
    return {
      problem: `its ${source} is no address. If it is a cursor, say where it goes in audit.http, as in ?cursor=${CURSOR}`,
    };
  } catch {
    return { problem: `its ${source} cannot be read. ${READ_EVERY_RECORD}` };
  }
}

function valueOfField(source: string, { headers, json }: PageResponse): unknown {
  const [part, ...path] = pathOfKey(source);
  if (part === 'body') {
    // The last page may have a cursor too, beside a field such as has_more.
    const around = [json, valueAt(json, path.slice(0, -1))].flatMap((each) =>
      isMapping(each) ? Object.entries(each) : [],
    );
    const value = valueAt(json, path);
    if (around.some(([key, more]) => more === false && MORE_KEY.test(wordOf(key)))) return null;
    return value === undefined && valueAt(json, path.slice(0, -1)) === null ? null : value;
  }
  const values = headers.flatMap(([name, value]) => (name === path.join('.') ? value : []));
  if (source !== LINK_HEADER || values.length === 0) return values[0];
  const [link] = values
    .filter((value) => /\bnext\b/i.test(value))
    .flatMap((value) => LinkHeader.parse(value).rel('next'));
  return link?.uri ?? null;
}

function onWorker(address: string, { path, hosts }: PageResponse): NextPage {
  const own = new URL(`http://${hosts[0]}${path}`);
  const next = new URL(address, own);
  const isOwn = hosts.includes(next.host) || (LOOPBACK_NAMES.includes(next.hostname) && next.port === own.port);
  // Braces in the server's address are no placeholders.
  return isOwn
    ? { path: (next.pathname + next.search).replace(/[{}]/g, encodeURIComponent) }
    : {
        problem: `its next page is on ${next.host}, not on the worker. Send that Host in audit.headers, or read the store with audit.command`,
      };
}

const wordOf = (key: string): string => key.toLowerCase().replace(/[^a-z]/g, '');

/** The field with which a JSON listing says that more pages follow. Records are not searched, since their fields are the user's. */
export function nextPageField(listing: unknown, depth = 0): string | undefined {
  if (!isMapping(listing) || depth > DEEPEST_ENVELOPE) return undefined;
  const fields = Object.entries(listing).map(([key, value]) => ({
    key,
    value,
    word: wordOf(key),
  }));
  const field = (words: RegExp): (typeof fields)[number] | undefined => fields.find(({ word }) => words.test(word));
  const more = field(MORE_KEY);
  if (typeof more?.value === 'boolean') return more.value ? more.key : undefined;

  // A bare `next` that holds a number is as likely to be a store's counter, unless a `prev` stands beside it.
  const countsPages = (word: string): boolean => word !== 'next' || field(/^prev(ious)?$/) !== undefined;
  const next = fields.find(
    ({ word, value }) => NEXT_KEY.test(word) && Boolean(value) && (typeof value !== 'number' || countsPages(word)),
  );
  if (next) return next.key;
  const [page, pages] = [field(/^(current)?page$/), field(/^(totalpages|pagecount|lastpage|pages)$/)];
  if (typeof page?.value === 'number' && typeof pages?.value === 'number' && Math.max(page.value, 1) < pages.value)
    return pages.key;

  for (const { key, value } of fields) {
    const inner = nextPageField(value, depth + 1);
    if (inner !== undefined) return `${key}.${inner}`;
  }
  return undefined;
}
