import type { History } from '../../core/history/history.js';
import type { Request } from '../../core/history/request-table.js';
import { statusName } from '../../core/history/status.js';
import { requestLineOf } from '../../engine/load/route.js';
import { describeBlame, describeWriteBlame } from '../../judge/loss-group.js';
import { explainLoss } from '../shared/process/losses.js';
import type { ProcessPlan } from '../shared/process/plan.js';
import type { ItemTag, WorkItemDetail, WorkItems } from '../work-items.js';
import { groupBroken } from './flows/assess.js';
import { flowOutcomes, stepsOf } from './flows/outcomes.js';
import { lostWrites } from './writes/lost.js';
import { trustedWrites } from './writes/trust.js';

export function httpWorkItems(plan: ProcessPlan, history: History): WorkItems<Request> {
  const lost = trustedWrites(history) && lostWrites(history);
  const lostByNumber = new Map(lost?.map(({ write, ...blame }) => [write.number, blame] as const));
  const broken = groupBroken(stepsOf(plan).length > 0 ? flowOutcomes(history, plan).broken : [], history);
  const harmOf = ({ write = 0, flow = 0, route }: Request): Pick<WorkItemDetail, 'tags' | 'harm'> => {
    const [blame, group] = [lostByNumber.get(write), broken.byFlow.get(flow)];
    const harms: [ItemTag[], string][] = [];
    if (blame) harms.push([['lost-write'], `its write was lost ${describeWriteBlame(blame)}`]);
    if (group && group.step === route)
      harms.push([['broken-flow', `broken-flow-${broken.groups.indexOf(group)}`], 'its flow broke here']);
    return harms.length > 0
      ? { tags: harms.flatMap(([tags]) => tags), harm: harms.map(([, words]) => words).join('; ') }
      : {};
  };
  return {
    all: history.requests,
    requestLines: Object.fromEntries(
      plan.load
        .flatMap(({ routes }) => routes)
        .flatMap((route) => (route.name ? [[route.name, requestLineOf(route)]] : [])),
    ),
    lostWritesMs: lost?.map(({ write }) => write.request.endedMs),
    isOfHarm: ({ write = 0, flow = 0 }) => lostByNumber.has(write) || broken.byFlow.has(flow),
    detailOf(request) {
      const { generation, stage, ...blame } = explainLoss(request, history);
      return {
        how: statusName(request.cause ?? request.status),
        route: request.route,
        flow: request.flow,
        ...harmOf(request),
        generation: generation?.number,
        replica: plan.balanced ? generation?.replica : undefined,
        ...(request.outcome !== 'answered' && { stage, why: describeBlame(blame) }),
      };
    },
  };
}
