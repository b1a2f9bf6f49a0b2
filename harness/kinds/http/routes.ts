import type { History } from '../../core/history/history.js';
import { OUTCOMES } from '../../core/history/request-table.js';
import { tally } from '../../core/primitives/statistics.js';
import type { Row } from '../../judge/assessment.js';
import type { ProcessPlan } from '../shared/process/plan.js';
import { latencyOf } from './metrics.js';

/** A row for each route outside a flow. Undefined if the load has only one, or none. */
export function routeRows({ load }: ProcessPlan, history: History): Row[] | undefined {
  const routes = load.flatMap((phase) => phase.routes);
  const names = [...new Set(routes.flatMap(({ name, step }) => (step ? [] : [name])))];
  if (names.length === 0 || routes.every(({ name }) => name === undefined)) return undefined;
  return countsByRoute(names, history).map((counts, index) => ({ route: names[index] ?? '(no mix)', ...counts }));
}

export function countsByRoute(names: readonly (string | undefined)[], { requests }: History): Row[] {
  return requests
    .partition(names.length, ({ route }) => names.indexOf(route))
    .map((own) => {
      const counts = tally(own.map(({ outcome }) => outcome));
      return {
        sent: own.length,
        ...Object.fromEntries(OUTCOMES.map((outcome) => [outcome, counts.get(outcome) ?? 0])),
        latencyP50Ms: latencyOf(own, 0.5),
        latencyP99Ms: latencyOf(own, 0.99),
      };
    });
}
