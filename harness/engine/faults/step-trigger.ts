import type { EventOf } from '../../core/history/events.js';
import { recordNow } from '../../core/world/record-now.js';
import { type HeldStep, type Hold, sourceOfStep } from '../../core/world/steps.js';
import type { RunContext } from '../load/run-context.js';
import type { StepTrigger } from './plan.js';

/** A step of every item has shown itself by the time that so many are done. */
const ITEMS_TO_MISS_A_STEP = 2;

/** Calls `fire` once, while the worker is held at the step. */
export function onStep(
  { world, plan, tracker }: RunContext,
  trigger: StepTrigger,
  fire: (held: HeldStep) => void,
): void {
  const { journal, steps } = world;
  const { label, side, follows, minReply, route, request = 1, count, orNext } = trigger;
  // A job worker may fetch its first item before it is seen to be ready.
  let state: 'waiting' | 'counting' | 'taking-next' = plan.load.length > 0 ? 'waiting' : 'counting';
  /** Seen with no request open, as pings and polls are. */
  const unprompted = new Set<string>();
  let [requests, seen, done] = [0, 0, 0];

  journal.on('sent', (sent) => {
    if (sent.retryOf !== undefined || (route !== undefined && sent.route !== route)) return;
    steps?.flush();
    if (++requests === request) state = 'counting';
    else if (requests > request && orNext) state = 'taking-next';
  });
  journal.on('effect', ({ verb }) => {
    if (verb === 'done' && ++done >= ITEMS_TO_MISS_A_STEP && orNext && seen === 0 && plan.load.length === 0)
      state = 'taking-next';
  });

  const isNamed = (step: EventOf<'step'>): boolean =>
    state === 'counting' && step.label === label && (follows ?? step.follows) === step.follows;
  const isNext = (step: EventOf<'step'>): boolean =>
    state === 'taking-next' && sourceOfStep(step.label) === sourceOfStep(label) && !unprompted.has(step.label);
  // A reply is recorded just before it is held.
  let replyBytes = 0;
  if (minReply !== undefined) journal.on('step-replied', ({ bytes = 0 }) => (replyBytes = bytes));

  const stopListening = journal.on('step', (step) => {
    if (orNext && plan.load.length > 0 && tracker.open === 0) unprompted.add(step.label);
    const fireAt = (hold: Hold): void => {
      stopListening();
      fire({ ...hold, label: step.label });
    };
    if (isNamed(step) && minReply !== undefined)
      steps?.hold(side, (hold) => (replyBytes >= minReply && ++seen === count ? fireAt(hold) : hold.release()));
    else if (isNext(step) || (isNamed(step) && ++seen === count)) {
      stopListening();
      steps?.hold(side, fireAt);
      if (state === 'taking-next') recordNow(world, 'step-replaced', { label, instead: step.label });
    }
  });
}
