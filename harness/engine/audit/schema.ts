import type * as z from 'zod';
import { addIssue, command, keysGiven, section } from '../../core/config/objects.js';
import { duration, positiveDuration, textLike, urlPath } from '../../core/config/scalars.js';
import { ms } from '../../core/primitives/amounts.js';
import type { Command } from '../../core/world/launcher.js';
import type { RequestPlan } from '../../core/world/spec.js';
import { hasPlaceholder } from '../load/placeholders.js';
import type { Phase } from '../load/plan.js';
import { checkRequest, headers, pathOrAddress } from '../load/request-schema.js';
import { isWrite, type Route, routeOf } from '../load/route.js';
import { CURSOR, firstPage, LINK_HEADER } from './next-page.js';
import { type ReadBack, readBacksOf } from './read-back.js';

export const SOURCES = ['command', 'http', 'each'] as const;
const DEFAULTS = { within: '2s', timeout: '1m' } as const;

export const audit = section({
  command: command.optional().describe('A command that prints what is stored, in any format.'),
  http: urlPath.optional().describe('A path whose response lists what is stored, in any format.'),
  each: pathOrAddress
    .optional()
    .describe(
      'A path that reads one write back, such as /orders/{order}. It answers 404 or 410 if that is not stored.',
    ),
  next: textLike(/^(body[.[]|header\.)\S+$/, 'body.FIELD, header.link or header.NAME')
    .optional()
    .describe("For `http`: the field with the next page's address, or with a cursor for the {next} in `http`."),
  headers: headers
    .optional()
    .describe("For `http` and `each`. By default, those of the load's first phase, or for `each` those of the write."),
  within: duration.prefault(DEFAULTS.within).describe('How long after the faults and the load a write may still land.'),
  timeout: positiveDuration.prefault(DEFAULTS.timeout).describe('How long the whole audit may take beyond that.'),
}).superRefine((value, context) => {
  const [first, second] = keysGiven(value, SOURCES);
  if (second) addIssue(context, `cannot stand beside ${first}. Keep one of the two.`, second);
  if (value.headers && (value.http ?? value.each) === undefined)
    addIssue(context, 'applies only to audit.http and audit.each. Remove it.', 'headers');
  checkNext(value, context);
  checkRequest(value, context);
});

function checkNext({ http, next }: { readonly http?: string; readonly next?: string }, context: z.RefinementCtx): void {
  if (next !== undefined && http === undefined) addIssue(context, 'applies only to audit.http. Remove it.', 'next');
  if (!http?.includes(CURSOR)) return;
  if (next === undefined || next.toLowerCase() === LINK_HEADER)
    addIssue(context, `has ${CURSOR}, and no field to fill it from. Name the cursor, as in next: body.cursor.`, 'http');
  else if (firstPage(http).includes(CURSOR))
    addIssue(
      context,
      `has ${CURSOR} outside its query, so it has no first page. Write it as in ?cursor=${CURSOR}.`,
      'http',
    );
}

export type AuditSettings = z.output<typeof audit>;

export interface Listing {
  readonly route: Route;
  readonly next?: string;
}

export type ListingSource = { readonly command: Command } | Listing | 'effects';

export interface AuditPlan {
  readonly source: ListingSource | { readonly each: ReadonlyMap<Route, ReadBack> };
  readonly withinMs: number;
  readonly timeoutMs: number;
}

/** With no `audit`, writes are looked for in the effects file, if there is one. */
export function auditPlan(
  settings: AuditSettings | undefined,
  load: readonly Phase[],
  effects: boolean,
): AuditPlan | undefined {
  if (!settings && !(effects && load.some(({ routes }) => routes.some(isWrite)))) return undefined;
  const given: AuditSettings = settings ?? DEFAULTS;
  return { source: sourceOf(given, load), withinMs: ms(given.within), timeoutMs: ms(given.timeout) };
}

function sourceOf({ command, http, each, next, headers }: AuditSettings, load: readonly Phase[]): AuditPlan['source'] {
  if (command !== undefined) return { command };
  if (each !== undefined)
    return {
      each: readBacksOf(
        load.flatMap(({ routes }) => routes),
        each,
        headers,
      ),
    };
  if (http === undefined) return 'effects';
  return {
    route: routeOf({ path: http, headers: headers ?? fixedHeaders(load[0]) }, { min: 200, max: 299 }),
    next: next?.replace(/^header\..*/, (name) => name.toLowerCase()),
  };
}

/** Those of a phase that are the same in every request. */
export function fixedHeaders(phase: Phase | undefined): RequestPlan['headers'] {
  const entries = Object.entries(phase?.request.headers ?? {});
  return Object.fromEntries(
    entries.filter(([name, value]) => !hasPlaceholder(value, 'id', 'n') && !/^accept-encoding$/i.test(name)),
  );
}
