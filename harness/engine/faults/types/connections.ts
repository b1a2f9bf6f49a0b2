/** Faults of the network between the worker and a service, which goes on running. At a step, they meet only its connection. */

import { mapDefined, ms } from '../../../core/primitives/amounts.js';
import { recordNow } from '../../../core/world/record-now.js';
import { serviceOfStep } from '../../../core/world/steps.js';
import type { Aim, FaultType } from '../fault-type.js';
import { cutFor, noConnectionTo } from '../shared/cut-for.js';
import { forKey } from '../shared/send-signal.js';

const serviceOf = ({ service, held }: Aim): string => (held ? serviceOfStep(held.label) : service) ?? '';

const keys = { for: forKey };

export const cut: FaultType<typeof keys, { readonly forMs?: number }> = {
  keys,
  plan: ({ for: length }) => ({ forMs: mapDefined(length, ms) }),
  actsOnConnections: true,
  endsHold: true,
  inject({ forMs }, _, context, done, aim) {
    const { world } = context;
    const service = serviceOf(aim);
    aim.held?.abandon();
    if (forMs !== undefined) return cutFor(context, service, forMs, done);
    const connections = aim.held ? 1 : (world.connections?.cut(service) ?? 0);
    if (connections === 0) return done(noConnectionTo(service));
    recordNow(world, 'connections-cut', { service, connections });
    return done();
  },
  maxDurationMs: ({ forMs = 0 }) => forMs,
};

export const stall: FaultType<typeof keys, { readonly forMs: number }> = {
  keys,
  requiredKeys: { for: '2s' },
  plan: ({ for: length = '0' }) => ({ forMs: ms(length) }),
  actsOnConnections: true,
  endsHold: true,
  inject({ forMs }, _, { world, services }, done, aim) {
    const service = serviceOf(aim);
    const end = aim.held?.release ?? world.connections?.stall(service);
    recordNow(world, 'stall-began', { service, forMs });
    services.keepAway(forMs, (back) => {
      end?.();
      back();
      done();
    });
  },
  maxDurationMs: ({ forMs }) => forMs,
};
