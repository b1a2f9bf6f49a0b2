import { statusName } from '../../core/history/status.js';
import { pluralise } from '../../core/primitives/format.js';
import type { BrokenFlows, Row } from '../../judge/assessment.js';
import { describeBlame } from '../../judge/loss-group.js';

/** "4 flows broke at step 2: rejected (404) after a fault between the steps of a flow". */
export function describeBrokenFlows({ count, step, outcome, cause, status, missing, ...blame }: BrokenFlows): string {
  const how =
    missing === undefined
      ? `${outcome} (${statusName(cause ?? status)}) ${describeBlame(blame)}`
      : `answered without a value for {${missing}}`;
  return `${pluralise(count, 'flow')} broke at ${step}: ${how}`;
}

/** Narrow enough for a terminal. */
export const briefSteps = (steps: readonly Row[]): Row[] =>
  steps.map(({ step, request, latencyP50Ms: _, ...counts }) => ({ step: `${step}  ${request}`, ...counts }));
