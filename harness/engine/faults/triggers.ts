import type { EventOf, EventType, Survey } from '../../core/history/events.js';
import type { HeldStep } from '../../core/world/steps.js';
import { onSettled } from '../load/on-settled.js';
import type { RunContext } from '../load/run-context.js';
import { onAnySignal } from '../services/signals.js';
import type { Trigger } from './plan.js';
import { onStep } from './step-trigger.js';

const POLL_MS = 10;

/** Calls `fire` once, when the trigger's condition first holds. */
export function onTrigger(
  context: RunContext,
  trigger: Trigger,
  fire: (survey?: Survey, held?: HeldStep) => void,
): void {
  const { world, tracker } = context;
  const onNth = <Type extends EventType>(
    count: number,
    type: Type,
    matches = (_: EventOf<Type>): boolean => true,
    then: () => void = fire,
  ): void => {
    let seen = 0;
    const stopListening = world.journal.on(type, (event) => {
      if (!matches(event) || ++seen < count) return;
      stopListening();
      then();
    });
  };

  switch (trigger.on) {
    case 'beforeStart':
      // Such a fault has fired before there was a worker: see late-services.ts.
      break;
    case 'time':
      world.journal.on(
        'phase-began',
        ({ phase, atMs }) => phase === 0 && world.clock.at(atMs + trigger.atMs, () => fire()),
      );
      break;
    case 'inFlight':
    case 'responding':
    case 'answered': {
      const { on, count, phase } = trigger;
      const awaitCount = (): void => tracker.when(() => tracker[on] >= count, fire);
      if (phase === undefined) awaitCount();
      else world.journal.on('phase-began', (began) => began.phase === phase && awaitCount());
      break;
    }
    case 'read':
      whenRead(context, trigger.count, fire);
      break;
    case 'signalled': {
      let seen = 0;
      onAnySignal(world, () => ++seen === trigger.count && fire());
      break;
    }
    case 'done':
    case 'started': {
      let awaited = trigger.enqueued ? 2 : 1;
      const came = (): void => {
        if (--awaited === 0) fire();
      };
      onNth(trigger.count, 'effect', ({ verb }) => verb === (trigger.on === 'done' ? 'done' : 'start'), came);
      if (trigger.enqueued) onNth(1, 'enqueued', undefined, came);
      break;
    }
    case 'route': {
      let seen = 0;
      onSettled(context, ({ type }, { route, retryOf }) => {
        if (type === 'answered' && route === trigger.route && retryOf === undefined && ++seen === trigger.count) fire();
      });
      break;
    }
    case 'step':
      onStep(context, trigger, (held) => fire(undefined, held));
      break;
    case 'log':
      // An announced line comes again once it is complete, and must not count twice.
      onNth(
        trigger.count,
        'logged',
        ({ line, awaited, announced }) =>
          (line.includes(trigger.text) || Boolean(awaited?.includes(trigger.text))) &&
          !(announced && trigger.count > 1),
      );
  }
}

/** Polls, because a worker's read raises no event. A written request whose stage is unknown counts as read. */
function whenRead(context: RunContext, count: number, fire: (survey: Survey) => void): void {
  const { world, tracker } = context;
  const survey = (): void =>
    world.survey?.((seen) => {
      const { read = [], responding = [], unknown = [] } = seen.stages;
      if (read.length + responding.length + unknown.length >= count) fire(seen);
      else world.clock.after(POLL_MS, () => whenRead(context, count, fire));
    });
  tracker.when(
    () => tracker.inFlight >= count,
    () => world.clock.after(0, survey),
  );
}
