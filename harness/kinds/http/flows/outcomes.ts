/** Gives every flow its one outcome: completed, or broken at a step. */

import type { History } from '../../../core/history/history.js';
import type { Request } from '../../../core/history/request-table.js';
import { lastUntil } from '../../../core/primitives/by-time.js';
import { LazyList } from '../../../core/primitives/lazy-list.js';
import { memoise } from '../../../core/primitives/memoise.js';
import { highest } from '../../../core/primitives/statistics.js';
import { type Route, requestLineOf } from '../../../engine/load/route.js';
import { explainLoss, type Loss } from '../../shared/process/losses.js';
import type { ProcessPlan } from '../../shared/process/plan.js';

/** The last attempt at the step at which a flow broke. */
export interface BrokenFlow extends Loss {
  /** The value that the step was answered without. */
  readonly missing?: string;
}

export interface FlowOutcomes {
  readonly completed: number;
  readonly broken: LazyList<BrokenFlow>;
}

/** A flow that was still under way when the history ends has no outcome. */
export const flowOutcomes = memoise((history: History, { load }: ProcessPlan): FlowOutcomes => {
  const { requests, retries } = history;
  const attempts = new LazyList(requests.length + retries.length, (index) =>
    index < requests.length ? requests.at(index) : retries.at(index - requests.length),
  );
  // A flow sends one request at a time, so its last has the highest id.
  const lastIds = new Uint32Array((highest(requests.map(({ flow = 0 }) => flow)) ?? 0) + 1);
  for (const { flow, id } of attempts) if (flow) lastIds[flow] = Math.max(lastIds[flow] ?? 0, id);
  const last = attempts.filter(({ flow = 0, id }) => lastIds[flow] === id);
  const missing = new Map(history.all('value-missing').map(({ flow, name }) => [flow, name]));
  const isBroken = ({ outcome, flow = 0 }: Request): boolean => outcome !== 'answered' || missing.has(flow);
  const isLastStep = ({ phase, route }: Request): boolean => load[phase]?.routes.at(-1)?.name === route;
  return {
    completed: last.filter((request) => !isBroken(request) && isLastStep(request)).length,
    broken: last
      .filter(isBroken)
      .map((request) => ({ ...explainLoss(request, history), missing: missing.get(request.flow ?? 0) })),
  };
});

/** What came between the steps of a flow that lost its state: "deploy", or "kill of db". */
export function faultBefore({ endedMs }: Request, history: History): string {
  const fault = lastUntil(history.all('fault-fired'), endedMs);
  if (!fault) return "worker's restart";
  return `${fault.do === 'run' ? 'command' : fault.do}${fault.service ? ` of ${fault.service}` : ''}`;
}

/** The steps of every flow. One that several phases share comes once. */
export function stepsOf({ load }: ProcessPlan): Route[] {
  const steps = load.flatMap(({ routes }) => routes.filter(({ step }) => step));
  return steps.filter(({ name }, index) => steps.findIndex((other) => other.name === name) === index);
}

/** "step 2 (POST /carts/{cart}/items)". */
export function describeStep(name: string | undefined, plan: ProcessPlan): string {
  const step = stepsOf(plan).find((each) => each.name === name);
  return step ? `${name} (${requestLineOf(step)})` : String(name);
}
