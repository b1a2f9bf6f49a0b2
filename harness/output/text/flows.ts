import { statusName } from '../../core/history/status.js';
import { pluralise } from '../../core/primitives/format.js';
import type { BrokenFlows, Row } from '../../judge/assessment.js';
import { describeBlame } from '../../judge/loss-group.js';

/** "4 flows broke at step 2: rejected (404) after the deploy". */
export const describeBrokenFlows = (group: BrokenFlows): string =>
  `${pluralise(group.count, 'flow')} ${describeBreak(group)}`;

export function describeBreak({ step, outcome, cause, status, missing, fault, ...blame }: BrokenFlows): string {
  const why = fault ? `after the ${fault}` : describeBlame(blame);
  const how =
    missing === undefined
      ? `${outcome} (${statusName(cause ?? status)}) ${why}`
      : `answered without a value for {${missing}}`;
  return `broke at ${step}: ${how}`;
}

/** Narrow enough for a terminal. */
export function briefSteps(steps: readonly Row[]): Row[] {
  const width = Math.max(...steps.map(({ step }) => String(step).length));
  return steps.map(({ step, request, latencyP50Ms: _, ...counts }) => ({
    step: `${String(step).padEnd(width)}  ${request}`,
    ...counts,
  }));
}
