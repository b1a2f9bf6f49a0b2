/** How a phase of a drill sends the experiment's flow. */

import type { StepSettings } from '../../../../engine/load/flows/schema.js';
import { mergedHeaders } from '../../../../engine/load/route.js';
import type { Section } from '../../check-target.js';
import type { BaseFlow } from './base-experiment.js';
import type { ServerTarget } from './server-target.js';

/** A phase of a drill. By default it sends one request: with a flow, the step that the drills aim at. */
export type DrillPhase = Section & {
  /** With a flow: all of it, or its write. */
  readonly sends?: 'flow' | 'write';
  /** Steps in place of the flow's own. */
  readonly flow?: readonly StepSettings[];
};

export interface FlowPhase {
  readonly phase: Section;
  /** The flow's write is among what is counted. */
  readonly writes: boolean;
}

/** Undefined if the phase sends a request that is no step. `aimedAt` is the name of a step. */
export function flowPhase(
  { sends, ...phase }: DrillPhase,
  { base }: ServerTarget,
  aimedAt?: string,
): FlowPhase | undefined {
  const flow = base?.flow;
  if (!flow || phase.stream || phase.path || phase.connections === 'silent') return undefined;
  const { steps, writeIndex } = flow;
  if (sends === 'flow') return { phase: { flow: steps, ...phase }, writes: writeIndex >= 0 };
  const isWrite = sends === 'write' && writeIndex >= 0;
  if (!isWrite && !flow.givesRequest) return undefined;

  // A server that is going away cannot take a flow to a later step.
  const index = phase.start === 'signalled' ? 0 : isWrite ? writeIndex : indexOf(flow, aimedAt);
  const { method, body: _, headers, ...sending } = phase;
  const step = steps[index] as StepSettings;
  const last = {
    ...(method ? asUpload(step) : step),
    ...(headers !== undefined && { headers: mergedHeaders(step.headers, headers as StepSettings['headers']) }),
  };
  return {
    phase: { ...sending, flow: [...steps.slice(0, index), last], lastStepOnly: true },
    writes: index === writeIndex || step.write !== undefined,
  };
}

function indexOf({ steps, writeIndex }: BaseFlow, name: string | undefined): number {
  const index = steps.findIndex((step) => step.name === name);
  return index >= 0 ? index : writeIndex >= 0 ? writeIndex : steps.length - 1;
}

/** A phase that names a method needs a request with a body. */
const asUpload = (step: StepSettings): StepSettings => ({
  ...step,
  method: step.method === undefined || step.method === 'GET' || step.method === 'HEAD' ? 'POST' : step.method,
  body: step.json === undefined ? step.body || '{}' : undefined,
});
