import type { World } from '../../core/world/world.js';

/** Calls `listener` with the time of each signal, be it to a worker or to a service. */
export function onAnySignal({ journal }: Pick<World, 'journal'>, listener: (atMs: number) => void): void {
  journal.on('signalled', ({ atMs }) => listener(atMs));
  journal.on('service', ({ event }) => event.type === 'signalled' && listener(event.atMs));
}
