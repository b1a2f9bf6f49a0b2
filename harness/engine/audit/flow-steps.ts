/** What the other steps of a flow mean for one of its writes. */

import { isCredential } from '../load/keep/kept-values.js';
import { hasPlaceholder } from '../load/placeholders.js';
import { type Phase, phaseOf } from '../load/plan.js';
import { onlyReads, type Route, requestLineOf } from '../load/route.js';

export const stepsAround = (phases: readonly Phase[], route: Route): readonly Route[] =>
  (route.step && phaseOf(phases, route)?.routes) ?? [];

/** The request that was given the write's id. Two such requests may count their ids in two tables. */
export function originOf(route: Route, steps: readonly Route[]): string {
  const name = route.write ?? '';
  const origin = steps
    .slice(0, steps.indexOf(route) + 1)
    .findLast(({ step, request }) => step?.keep[name] && !hasPlaceholder(`${request.path} ${request.body}`, name));
  return requestLineOf(origin ?? route);
}

/** The later step that is likeliest to remove the write. Any that changes something may. */
export function removerOf(route: Route, steps: readonly Route[]): Route | undefined {
  const later = steps.slice(steps.indexOf(route) + 1).filter(({ request }) => !onlyReads(request.method));
  return later.find(({ request }) => request.method === 'DELETE') ?? later.at(-1);
}

/** Whether the text has a placeholder for a token that the flow keeps. */
export const hasToken = (text: string, steps: readonly Route[]): boolean =>
  steps.some(({ step }) =>
    Object.entries(step?.keep ?? {}).some(
      ([name, source]) => hasPlaceholder(text, name) && isCredential(name, source, steps),
    ),
  );
