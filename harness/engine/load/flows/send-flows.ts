import { roundMs } from '../../../core/history/events.js';
import type { ResponseReader } from '../../../core/world/protocol.js';
import { recordNow } from '../../../core/world/record-now.js';
import { Excerpt, type RejectionReaders } from '../excerpt.js';
import { CollectedResponse } from '../keep/response.js';
import type { Phase } from '../plan.js';
import type { Outgoing } from '../request-source.js';
import { type Route, requestLineOf } from '../route.js';
import type { RunContext } from '../run-context.js';
import { type Flow, type FlowContext, flowsOf, type MissingValue } from './flow.js';
import type { PreparedFlow } from './last-steps.js';

/** Begins one flow of a phase. `n` counts the phase's flows. */
type BeginFlow = (plannedMs: number, n: number) => void;

/** Returns a function that prepares the flows of a phase. Flows are numbered through the whole run. */
export function flowSender(
  context: FlowContext &
    Pick<RunContext, 'tracker' | 'refuse'> & { readonly plan: Pick<RunContext['plan'], 'phasePaths'> },
  rejections: RejectionReaders,
): (phase: Phase, phaseIndex: number, prepared?: PreparedFlow[]) => BeginFlow {
  const { world, plan, tracker, session } = context;
  /** By their names: the steps that have given their values, and those whose response without one is on record. */
  const [haveKept, shown] = [new Set<string | undefined>(), new Set<string | undefined>()];
  let begun = 0;

  return (phase, phaseIndex, prepared = []) => {
    const begin = flowsOf(context, phase.routes);
    const rejectionReaders = phase.routes.map(rejections);
    const readsBody = phase.routes.map(({ step }) => Object.keys(step?.keep ?? {}).length > 0);

    const reportMissing = (flow: number, index: number, { name, problem }: MissingValue, body: string): void => {
      const route = phase.routes[index] as Route;
      const excerpt = new Excerpt();
      excerpt.add(body);
      const response = shown.has(route.name) ? undefined : excerpt.shown(world.masks);
      shown.add(route.name);
      if (haveKept.has(route.name)) recordNow(world, 'value-missing', { flow, name, response });
      else
        context.refuse(
          [...(plan.phasePaths[phaseIndex] ?? []), 'flow', index, 'keep', name],
          `${world.masks.text(problem)}${response ? ` ${requestLineOf(route)} answered: ${response}` : ''}`,
        );
    };

    const outgoing = (flow: Flow, number: number, index: number): Outgoing => {
      const route = phase.routes[index] as Route;
      const { request, write } = flow.request(route);
      let response = new CollectedResponse(request.path);
      const readerFor = (status: number): ResponseReader =>
        rejectionReaders[index]?.(status) ??
        (readsBody[index] ? response.reader : { headers: response.reader.headers });
      const attemptEnded = (answered: boolean, isLast: boolean): void => {
        flow.takeCookies(response);
        if (!isLast) response = new CollectedResponse(request.path);
        if (!answered) return;
        const missing = flow.keep(route, response);
        if (missing) {
          reportMissing(number, index, missing, response.body);
          return;
        }
        haveKept.add(route.name);
        if (write !== undefined) session.confirm(flow.confirmed(route, write));
        advance(flow, number, index + 1, world.clock.nowMs());
      };
      const another = phase.lastStepOnly ? next : undefined;
      return { request, write, phase, phaseIndex, route, readerFor, flow: number, attemptEnded, another };
    };
    const sendStep = (flow: Flow, number: number, index: number, plannedMs: number): void =>
      tracker.send(outgoing(flow, number, index), plannedMs);
    const next = (): Outgoing => {
      const { flow, index } = prepared.shift() ?? { flow: begin(begun + 1), index: 0 };
      return outgoing(flow, ++begun, index);
    };

    const advance = (flow: Flow, number: number, index: number, fromMs: number): void => {
      const pauseMs = phase.routes[index]?.step?.pauseMs;
      if (pauseMs === 0) sendStep(flow, number, index, fromMs);
      else if (pauseMs) tracker.after(pauseMs, () => sendStep(flow, number, index, roundMs(fromMs + pauseMs)));
    };

    if (phase.lastStepOnly) return (plannedMs) => tracker.send(next(), plannedMs);
    return (plannedMs, n) => advance(begin(n), ++begun, 0, plannedMs);
  };
}
