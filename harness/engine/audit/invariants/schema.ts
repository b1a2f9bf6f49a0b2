import * as z from 'zod';
import { addIssue, command, section } from '../../../core/config/objects.js';
import { duration, positiveDuration, text, textLike, urlPath } from '../../../core/config/scalars.js';
import { ms } from '../../../core/primitives/amounts.js';
import type { Command } from '../../../core/world/launcher.js';
import { hasPlaceholder } from '../../load/placeholders.js';
import type { Phase } from '../../load/plan.js';
import { checkRequest, headers } from '../../load/request-schema.js';
import { type Route, routeOf } from '../../load/route.js';
import { fixedHeaders } from '../schema.js';

const invariant = section({
  command: command.optional().describe('A command that exits with 0 if the invariant holds.'),
  http: urlPath.optional().describe('A path that answers 2xx if the invariant holds.'),
  output: text.optional().describe('What the command must print, or the route answer. Space at either end is ignored.'),
  headers: headers.optional().describe("For `http`. By default, those of the load's first phase."),
  within: duration.prefault('2s').describe('How long the system may take to catch up.'),
  timeout: positiveDuration.prefault('30s').describe('How long one try may take.'),
}).superRefine((value, context) => {
  if (value.command === undefined && value.http === undefined)
    addIssue(context, 'does not say what to ask. Add command or http.');
  if (value.command !== undefined && value.http !== undefined)
    addIssue(context, 'cannot stand beside command. Keep one of the two.', 'http');
  if (value.headers && value.http === undefined) addIssue(context, 'applies only to http. Remove it.', 'headers');
  if ([value.http, ...Object.values(value.headers ?? {})].some((each) => hasPlaceholder(each, 'id', 'n')))
    addIssue(context, 'has {id} or {n}, which only a request of the load has. Remove it.');
  checkRequest(value, context);
});

export const invariants = z
  .record(textLike(/^\S(.{0,98}\S)?$/, 'a name of up to 100 characters, on one line'), invariant)
  .optional()
  .describe('What must be true before the load and after the faults, by name.');

export type InvariantsSettings = z.output<typeof invariants>;

export interface Invariant {
  readonly name: string;
  readonly source: { readonly command: Command } | { readonly route: Route };
  readonly output?: string;
  readonly withinMs: number;
  readonly timeoutMs: number;
}

export function invariantsPlan(settings: InvariantsSettings, load: readonly Phase[]): Invariant[] {
  return Object.entries(settings ?? {}).map(([name, { command, http, headers, output, within, timeout }]) => ({
    name,
    source:
      command === undefined
        ? { route: routeOf({ path: http, headers: headers ?? fixedHeaders(load[0]) }, { min: 200, max: 299 }) }
        : { command },
    output,
    withinMs: ms(within),
    timeoutMs: ms(timeout),
  }));
}
