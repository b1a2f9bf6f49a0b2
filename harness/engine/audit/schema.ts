import type * as z from 'zod';
import { addIssue, command, section } from '../../core/config/objects.js';
import { duration, positiveDuration, urlPath } from '../../core/config/scalars.js';
import { mapDefined, ms } from '../../core/primitives/amounts.js';
import type { Command } from '../../core/world/launcher.js';
import type { RequestPlan } from '../../core/world/spec.js';
import { hasPlaceholder } from '../load/placeholders.js';
import type { Phase } from '../load/plan.js';
import { checkRequest, headers } from '../load/request-schema.js';
import { isWrite, type Route, routeOf } from '../load/route.js';

const DEFAULTS = { within: '2s', timeout: '1m' } as const;

export const audit = section({
  command: command.optional().describe('A command that prints what is stored, in any format.'),
  http: urlPath.optional().describe('A path whose response lists what is stored, in any format.'),
  headers: headers.optional().describe("For `http`. By default, those of the load's first phase."),
  within: duration.prefault(DEFAULTS.within).describe('How long after the faults and the load a write may still land.'),
  timeout: positiveDuration.prefault(DEFAULTS.timeout).describe('How long the whole audit may take beyond that.'),
}).superRefine((value, context) => {
  if (value.command !== undefined && value.http !== undefined)
    addIssue(context, 'cannot stand beside command. Keep one of the two.', 'http');
  if (value.headers && value.http === undefined) addIssue(context, 'applies only to audit.http. Remove it.', 'headers');
  checkRequest(value, context);
});

export type AuditSettings = z.output<typeof audit>;

export interface AuditPlan {
  readonly source: { readonly command: Command } | { readonly route: Route } | 'effects';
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
  const { command, http, within, timeout, headers = fixedHeaders(load[0]) }: AuditSettings = settings ?? DEFAULTS;
  const ofHttp = mapDefined(http, (path) => ({ route: routeOf({ path, headers }, { min: 200, max: 299 }) }));
  return {
    source: command === undefined ? (ofHttp ?? 'effects') : { command },
    withinMs: ms(within),
    timeoutMs: ms(timeout),
  };
}

/** Those of a phase that are the same in every request. */
export function fixedHeaders(phase: Phase | undefined): RequestPlan['headers'] {
  const entries = Object.entries(phase?.request.headers ?? {});
  return Object.fromEntries(
    entries.filter(([name, value]) => !hasPlaceholder(value, 'id', 'n') && !/^accept-encoding$/i.test(name)),
  );
}
