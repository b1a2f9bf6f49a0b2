import { flag } from '../../../core/config/scalars.js';
import { ms } from '../../../core/primitives/amounts.js';
import type { Target } from '../../../core/primitives/signals.js';
import type { Generation } from '../../supervisor/generation.js';
import type { Done, FaultType } from '../fault-type.js';
import { atOnceKey, forKey, sendSignal, targetKey } from '../shared/send-signal.js';

const keys = {
  target: targetKey,
  atOnce: atOnceKey,
  for: forKey,
  untilTakenOver: flag
    .optional()
    .describe('End the freeze sooner, once each item that was in progress has ended or been started again.'),
};

export const freeze: FaultType<
  typeof keys,
  { readonly target: Target; readonly forMs: number; readonly atOnce?: boolean; readonly untilTakenOver?: boolean }
> = {
  keys,
  requiredKeys: { for: '2s' },
  plan: ({ target = 'main', for: length = '0', atOnce, untilTakenOver }) => ({
    target,
    forMs: ms(length),
    atOnce,
    untilTakenOver,
  }),
  signalReason: 'freeze',
  inject({ target, forMs, atOnce, untilTakenOver }, replica, { world, items }, done) {
    sendSignal(replica, { signal: 'SIGSTOP', target, reason: 'freeze', atOnce }, done, (generation, atMs) => {
      generation.frozen.push(target);
      let hasEnded = false;
      const end = (): void => {
        if (!hasEnded) thaw(generation, target, done);
        hasEnded = true;
      };
      world.clock.at(atMs + forMs, end);
      if (untilTakenOver) items.whenOverOrTakenOver(end);
    });
  },
  maxDurationMs: ({ forMs }) => forMs,
};

/** Ends one freeze. Processes that an overlapping freeze also holds stay frozen. */
function thaw(generation: Generation, target: Target, done: Done): void {
  const { frozen } = generation;
  frozen.splice(frozen.indexOf(target), 1);
  const held = new Set(frozen.flatMap(partsOf));
  const free = partsOf(target).filter((part) => !held.has(part));
  if (free.length === 0 || frozen.includes('tree')) {
    done();
    return;
  }
  generation.signal('SIGCONT', free.length === 1 ? (free[0] ?? target) : target, 'thaw', () => done());
  // The listener may be the main process or a child, so the other freezes are renewed.
  if (target === 'listener' || held.has('listener'))
    for (const other of new Set(frozen)) generation.signal('SIGSTOP', other, 'freeze');
}

const partsOf = (target: Target): Target[] => (target === 'tree' ? ['main', 'children'] : [target]);
