/** What flows add to the assessment of a run. */

import { sum } from 'd3-array';
import type { History } from '../../../core/history/history.js';
import { formatNumber, pluralise } from '../../../core/primitives/format.js';
import { requestLineOf } from '../../../engine/load/route.js';
import type { Assessment, BrokenFlows } from '../../../judge/assessment.js';
import type { ProcessPlan } from '../../shared/process/plan.js';
import { countsByRoute } from '../routes.js';
import { type BrokenFlow, faultBefore, flowOutcomes, stepsOf } from './outcomes.js';

export interface FlowsAssessment extends Pick<Assessment, 'metrics' | 'steps' | 'brokenFlows'> {
  readonly summary?: string;
}

export function assessFlows(plan: ProcessPlan, history: History): FlowsAssessment {
  const steps = stepsOf(plan);
  if (steps.length === 0) return { metrics: {} };
  const { completed, broken } = flowOutcomes(history, plan);
  const { groups } = groupBroken(broken, history);
  const brokenAt = (name: string | undefined): number => sum(groups, ({ step, count }) => (step === name ? count : 0));
  const counts = countsByRoute(
    steps.map(({ name }) => name),
    history,
  );
  return {
    metrics: { flows: completed + broken.length, flowsCompleted: completed, flowsBroken: broken.length },
    steps: steps.map((step, index) => ({
      step: step.name ?? '',
      request: requestLineOf(step),
      ...counts[index],
      broken: brokenAt(step.name),
    })),
    brokenFlows: groups,
    summary: summarise(completed, completed + broken.length),
  };
}

type Group = BrokenFlows & { count: number };

/** Largest first. */
export function groupBroken(
  broken: Iterable<BrokenFlow>,
  history: History,
): { groups: Group[]; byFlow: Map<number, Group> } {
  const groups = new Map<string, Group>();
  const byFlow = new Map<number, Group>();
  for (const { request, fellTo, service, missing } of broken) {
    const { route: step = '', outcome, cause, status, flow = 0 } = request;
    const fault = fellTo === 'state-lost' ? faultBefore(request, history) : undefined;
    const key = `${fault} ${step} ${cause ?? status} ${fellTo} ${service} ${missing}`;
    const group = groups.get(key) ?? { count: 0, step, outcome, cause, status, missing, fellTo, service, fault };
    group.count++;
    groups.set(key, group);
    byFlow.set(flow, group);
  }
  return { groups: [...groups.values()].sort((a, b) => b.count - a.count), byFlow };
}

function summarise(completed: number, total: number): string | undefined {
  if (total === 0) return undefined;
  if (total > completed) return `Of ${pluralise(total, 'flow')}, ${formatNumber(total - completed)} broke.`;
  return total === 1 ? 'The one flow was completed.' : `All ${formatNumber(total)} flows were completed.`;
}
