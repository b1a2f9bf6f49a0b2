import { recordNow } from '../../../core/world/record-now.js';
import type { RunContext } from '../../load/run-context.js';
import type { Done } from '../fault-type.js';

export const noConnectionTo = (service: string): string =>
  `the worker had no connection to ${service} through {${service}.port} or {${service}.url}`;

/** Resets the worker's connections to a service, and each new one for `forMs`. The service keeps all that it holds. */
export function cutFor(
  { world, services }: Pick<RunContext, 'world' | 'services'>,
  service: string,
  forMs: number,
  done: Done,
): void {
  const allow = world.connections?.refuse(service);
  const connections = world.connections?.cut(service) ?? 0;
  recordNow(world, 'connections-cut', { service, connections, forMs });
  services.keepAway(forMs, (back) => {
    const refused = allow?.() ?? 0;
    back();
    recordNow(world, 'cut-ended', { service });
    done(connections + refused === 0 ? noConnectionTo(service) : undefined);
  });
}
