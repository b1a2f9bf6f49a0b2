import { dequal } from 'dequal';
import { ms } from '../../../core/primitives/amounts.js';
import { carriesId, onlyReads, type Route } from '../route.js';
import type { StepSettings } from './schema.js';

/**
 * The routes of a flow. `flows` are those of every phase, and the same flow has the same names in each. A default name
 * leaves the path out, since names are stored unmasked.
 */
export function stepRoutes(
  steps: readonly StepSettings[],
  flows: readonly (readonly StepSettings[])[],
  routeOf: (step: StepSettings) => Route,
): Route[] {
  const distinct = flows.filter((each, index) => flows.findIndex((other) => dequal(other, each)) === index);
  const number = distinct.findIndex((each) => dequal(each, steps)) + 1;
  const routes = steps.map(routeOf);
  const namesWrites = steps.some(({ write }) => write !== undefined);
  // All steps share one {id}. Only after the last step that changes something with it must it be stored.
  const storing = routes.findLastIndex(
    (route, index) =>
      carriesId(route) && (namesWrites ? steps[index]?.write !== undefined : !onlyReads(route.request.method)),
  );
  return steps.map(({ name, pause = '0', keep = {}, write }, index) => ({
    ...(routes[index] as Route),
    name: name ?? `${number > 1 ? `flow ${number}, ` : ''}step ${index + 1}`,
    write,
    step: { pauseMs: ms(pause), keep, storesId: index === storing },
  }));
}

export const isFlow = ({ routes }: { readonly routes: readonly Route[] }): boolean => routes[0]?.step !== undefined;
