/** Finds the ids that the server gave in a listing. */

import { group } from 'd3-array';
import { isMapping, pathOfKey } from '../../core/primitives/key-path.js';
import type { Route } from '../load/route.js';
import { jsonOf, type Page } from './page.js';
import type { FlowWrite } from './sought-writes.js';

/** A number, or a text this short, may stand anywhere in a listing by chance. */
const SHORT_ID = /^(\d+|.{1,7})$/;
const LONE_ID = /^[\w.:-]+$/;
const DEEPEST_ENVELOPE = 4;
const LIST_IDS_ALONE = 'Use audit.each, or list the ids alone, one on each line, as psql -At does';

/** Returns a function that takes each page in turn, and gives the reason if that page cannot be searched. */
export function serverIdFinder(
  ofFlows: Iterable<FlowWrite>,
  steps: readonly Route[],
  found: (write: number) => void,
): (page: Page) => string | undefined {
  const writes = [...ofFlows].flatMap(({ write, route, serverId, origin }) =>
    serverId === undefined ? [] : { write, route, serverId, origin },
  );
  const byId = group(writes, ({ serverId }) => serverId);
  const report = (id: string): void => {
    for (const { write } of byId.get(id) ?? []) found(write);
  };
  const short = writes.find(({ serverId }) => SHORT_ID.test(serverId));
  const lengths = [...new Set(writes.map(({ serverId }) => serverId.length))];
  const names = [...new Set(writes.map(({ route }) => route.write ?? ''))];
  const fields = idFields(names[0] ?? '', steps);
  const kinds = names.length > 1 ? names : [...new Set(writes.map(({ origin }) => origin))];

  return (page) => {
    if (writes.length === 0) return undefined;
    if (page.isCut)
      return "its output is too long to search for the server's ids. Use audit.each, or list less of each record";
    if (!short) {
      for (const token of tokensIn(page.text, lengths)) report(token);
      return undefined;
    }
    const tooShort = `an id such as ${short.serverId} could match anything`;
    if (kinds.length > 1)
      return `${tooShort}, so one listing cannot tell ${kinds.join(' from ')}. Mark only one of them as a write, or read each write's own address with audit.each`;
    const ids = recordsIn(page, fields)?.map((record) => idOf(record, fields));
    if (!ids || ids.includes(undefined))
      return `${tooShort}, and the listing is not one list of ids, or of JSON records with the field ${fields.join(' or ')}. ${LIST_IDS_ALONE}`;
    // As with HGETALL, whose values stand on lines of their own.
    if (new Set(ids).size < ids.length) return `${tooShort}, and the listing has some value twice. ${LIST_IDS_ALONE}`;
    for (const id of ids) report(id ?? '');
    return undefined;
  };
}

/** Every piece of such a length that is no part of a longer word. It may follow a prefix such as `order:` or `order-`. */
function* tokensIn(listing: string, lengths: readonly number[]): Iterable<string> {
  // Some JSON writers escape the / + and = of Base64.
  const text = listing.replace(/\\(u[\da-f]{4}|[/nrt])/gi, (escaped) => String(jsonOf(`"${escaped}"`) ?? escaped));
  for (const { index } of text.matchAll(/(?<![a-z\d])\S/gi))
    for (const length of lengths)
      if (!/[\w-]/.test(text.charAt(index + length))) yield text.slice(index, index + length);
}

/** The field that the id was kept from. What a response calls `orderId`, a record may call `id`. */
function idFields(name: string, steps: readonly Route[]): string[] {
  const sources = steps.flatMap(({ step }) => step?.keep[name] ?? []).map(pathOfKey);
  const fields = sources.map(([part, ...path]) => (part === 'body' ? String(path.at(-1) ?? 'id') : 'id'));
  return [...new Set([...fields, ...(fields.some((field) => /(_id|Id|ID)$/.test(field)) ? ['id'] : [])])];
}

/** Undefined if it is not clear which part of the page holds the records. */
function recordsIn(page: Page, fields: readonly string[]): readonly unknown[] | undefined {
  const json = page.json();
  if (typeof json !== 'object')
    return page.text
      .split('\n')
      .flatMap((line) => line.trim() || [])
      .map((line) => (line.startsWith('{') ? jsonOf(line) : line));
  const isRecord = (value: unknown): boolean => isMapping(value) && fields.some((field) => field in value);
  const lists = [...(isRecord(json) ? [[json]] : []), ...listsIn(json)];
  const candidates = lists.length > 1 ? lists.filter((list) => list.some(isRecord)) : lists;
  return candidates.length === 1 ? candidates[0] : undefined;
}

function listsIn(json: unknown, depth = 0): unknown[][] {
  if (Array.isArray(json)) return [json];
  return isMapping(json) && depth < DEEPEST_ENVELOPE
    ? Object.values(json).flatMap((each) => listsIn(each, depth + 1))
    : [];
}

function idOf(record: unknown, fields: readonly string[]): string | undefined {
  const id = isMapping(record) ? record[fields.find((field) => field in record) ?? ''] : record;
  return (typeof id === 'string' || typeof id === 'number') && LONE_ID.test(String(id)) ? String(id) : undefined;
}
