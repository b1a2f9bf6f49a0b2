import type { Ending } from '../../core/history/events.js';
import type { ModelWorld } from '../../core/world/world.js';

export const recordEnd = ({ journal, clock }: ModelWorld, ending: Ending): void =>
  journal.record({ type: 'ended', atMs: clock.nowMs(), ...ending });
