import { pace } from './pacer.js';
import { PhaseStarts } from './phase-starts.js';
import type { Phase } from './plan.js';
import type { RunContext } from './run-context.js';

/** Runs the phases in order. Calls `done` when the load has settled, or the worker never became ready. */
export function driveLoad(context: RunContext, done: (end: 'settled' | 'never-ready') => void): void {
  const { world, plan, tracker } = context;
  const starts = new PhaseStarts(context);
  const isSettled = (): boolean => tracker.open === 0;
  const settle = (): void => tracker.when(isSettled, () => done('settled'));

  const sendPhase = (startMs: number, phase: Phase, index: number): void => {
    world.clock.at(startMs, () => world.journal.record({ type: 'phase-began', atMs: startMs, phase: index }));
    const send = (plannedMs: number, ordinal: number): void =>
      tracker.send(withOrdinal(phase, ordinal), index, plannedMs);
    pace(world.clock, phase, startMs, send, (endMs) => startPhase(index + 1, endMs));
  };
  const startPhase = (index: number, previousEndMs: number): void => {
    const phase = plan.load[index];
    if (!phase) settle();
    else
      starts.await(phase.start, previousEndMs, (start) => {
        if (start === 'never-ready') done(start);
        else if (start === 'no-event') settle();
        else sendPhase(start, phase, index);
      });
  };
  startPhase(0, 0);
}

/** `{n}` in a header stands for the request's number within its phase, so that a later phase can repeat its keys. */
function withOrdinal(phase: Phase, ordinal: number): Phase {
  const entries = Object.entries(phase.request.headers);
  if (entries.length === 0) return phase;
  const headers = entries.map(([name, value]) => [
    name,
    typeof value === 'string' ? value.replaceAll('{n}', `${ordinal}`) : value,
  ]);
  return { ...phase, request: { ...phase.request, headers: Object.fromEntries(headers) } };
}
