import type { History } from '../../core/history/history.js';
import { OUTCOMES } from '../../core/history/request-table.js';
import { tally } from '../../core/primitives/statistics.js';
import type { Row } from '../../judge/assessment.js';
import type { ProcessPlan } from '../shared/process/plan.js';
import { latencyOf } from './metrics.js';

/** A row for each route of a mix. Undefined if no phase has one. */
export function routeRows({ load }: ProcessPlan, { requests }: History): Row[] | undefined {
  const names = [...new Set(load.flatMap(({ routes }) => routes.map(({ name }) => name)))];
  if (names.every((name) => name === undefined)) return undefined;
  const byRoute = requests.partition(names.length, ({ route }) => names.indexOf(route));
  return byRoute.map((own, index) => {
    const counts = tally(own.map(({ outcome }) => outcome));
    return {
      route: names[index] ?? '(no mix)',
      sent: own.length,
      ...Object.fromEntries(OUTCOMES.map((outcome) => [outcome, counts.get(outcome) ?? 0])),
      latencyP50Ms: latencyOf(own, 0.5),
      latencyP99Ms: latencyOf(own, 0.99),
    };
  });
}
