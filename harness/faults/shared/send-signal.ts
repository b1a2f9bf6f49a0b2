import { oneOf } from '../../config/scalars.js';
import type { SignalReason } from '../../history/events.js';
import { type Signal, TARGETS, type Target } from '../../primitives/signals.js';
import type { Generation } from '../../supervisor/generation.js';
import type { Replica } from '../../supervisor/replica-set.js';
import { recordSurvey } from '../../world/survey.js';
import { type Done, NO_PROCESS } from '../fault-type.js';

export const targetKey = oneOf(TARGETS).optional().describe('Who gets the signal.');

export interface SignalPlan {
  readonly signal: Signal;
  readonly target: Target;
  readonly reason: SignalReason;
}

export function sendSignal(
  replica: Replica | undefined,
  { signal, target, reason }: SignalPlan,
  missed: Done,
  hit: (generation: Generation, atMs: number) => void,
): void {
  if (!replica) missed(NO_PROCESS);
  else
    recordSurvey(replica.world, 'signal', () => {
      const generation = replica.supervisor.current;
      generation.signal(signal, target, reason, ({ atMs, pids }) =>
        pids.length > 0 ? hit(generation, atMs) : missed(NO_PROCESS),
      );
    });
}
