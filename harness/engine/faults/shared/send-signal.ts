import { flag, oneOf, positiveDuration } from '../../../core/config/scalars.js';
import type { SignalReason } from '../../../core/history/events.js';
import { type Signal, TARGETS, type Target } from '../../../core/primitives/signals.js';
import { recordSurvey } from '../../../core/world/survey.js';
import type { Generation } from '../../supervisor/generation.js';
import type { Replica } from '../../supervisor/replica-set.js';
import { type Done, NO_PROCESS } from '../fault-type.js';

export const targetKey = oneOf(TARGETS).optional().describe('Who gets the signal.');

export const forKey = positiveDuration
  .optional()
  .describe('How long a freeze, a stall, a cut or the stop of a service lasts.');

export const atOnceKey = flag
  .optional()
  .describe('Send the signal without first reading the stages of the requests, which takes up to 20 ms.');

export interface SignalPlan {
  readonly atOnce?: boolean;
  readonly signal: Signal;
  readonly target: Target;
  readonly reason: SignalReason;
}

export function sendSignal(
  replica: Replica | undefined,
  { signal, target, reason, atOnce }: SignalPlan,
  missed: Done,
  hit: (generation: Generation, atMs: number) => void,
): void {
  const send = ({ supervisor: { current: generation } }: Replica): void =>
    generation.signal(signal, target, reason, ({ atMs, pids }) =>
      pids.length > 0 ? hit(generation, atMs) : missed(NO_PROCESS),
    );
  if (!replica) missed(NO_PROCESS);
  else if (atOnce) send(replica);
  else recordSurvey(replica.world, 'signal', () => send(replica));
}
