/** How a listing says that it goes on. */

import LinkHeader from 'http-link-header';
import { isMapping } from '../../core/primitives/key-path.js';
import type { Headers } from '../../core/world/protocol.js';

const LOOPBACK_NAMES = ['127.0.0.1', '[::1]', 'localhost'];
const NEXT_KEY = /^((odata)?next(page)?(url|uri|link|cursor|token)?|continuationtoken|lastevaluatedkey)$/;
const MORE_KEY = /^(hasmore|hasnext|hasnextpage|istruncated)$/;
const DEEPEST_ENVELOPE = 4;

/**
 * The path of a `Link: rel=next`, if the response has one. `hosts` are the worker's own: its address, and the Host header
 * that was sent. A problem never quotes a query, which may hold a secret.
 */
export function linkedPage(
  headers: Headers,
  path: string,
  hosts: readonly [address: string, ...others: string[]],
): { readonly path: string } | { readonly problem: string } | undefined {
  const own = new URL(`http://${hosts[0]}${path}`);
  let next: URL | undefined;
  try {
    const [link] = headers.flatMap(([name, value]) => (name === 'link' ? LinkHeader.parse(value).rel('next') : []));
    next = link && new URL(link.uri, own);
  } catch {
    const namesNext = headers.some(([name, value]) => name === 'link' && /\bnext\b/i.test(value));
    return namesNext ? { problem: 'its Link header cannot be read' } : undefined;
  }
  if (!next) return undefined;
  const isOwn = hosts.includes(next.host) || (LOOPBACK_NAMES.includes(next.hostname) && next.port === own.port);
  return isOwn
    ? { path: next.pathname + next.search }
    : { problem: `its next page is on ${next.host}, not on the worker` };
}

/** The field with which a JSON listing says that more pages follow. Records are not searched, since their fields are the user's. */
export function nextPageField(listing: unknown, depth = 0): string | undefined {
  if (!isMapping(listing) || depth > DEEPEST_ENVELOPE) return undefined;
  const fields = Object.entries(listing).map(([key, value]) => ({
    key,
    value,
    word: key.toLowerCase().replace(/[^a-z]/g, ''),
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
