/** Faults of the network between the worker and a service, which goes on running. At a step, they meet only its connection. */

import { ms } from '../../../core/primitives/amounts.js';
import { recordNow } from '../../../core/world/record-now.js';
import { serviceOfStep } from '../../../core/world/steps.js';
import type { Aim, FaultType } from '../fault-type.js';
import { forKey } from '../shared/send-signal.js';

const serviceOf = ({ service, held }: Aim): string => (held ? serviceOfStep(held.label) : service) ?? '';

export const cut: FaultType<Record<never, never>, object> = {
  keys: {},
  plan: () => ({}),
  actsOnConnections: true,
  endsHold: true,
  inject(_, __, { world }, done, aim) {
    const service = serviceOf(aim);
    aim.held?.abandon();
    const connections = aim.held ? 1 : (world.connections?.cut(service) ?? 0);
    if (connections === 0)
      return done(`the worker had no connection to ${service} through {${service}.port} or {${service}.url}`);
    recordNow(world, 'connections-cut', { service, connections });
    return done();
  },
};

const stallKeys = { for: forKey };

export const stall: FaultType<typeof stallKeys, { readonly forMs: number }> = {
  keys: stallKeys,
  requiredKeys: { for: '2s' },
  plan: ({ for: length = '0' }) => ({ forMs: ms(length) }),
  actsOnConnections: true,
  endsHold: true,
  inject({ forMs }, _, { world }, done, aim) {
    const service = serviceOf(aim);
    const end = aim.held?.release ?? world.connections?.stall(service);
    recordNow(world, 'stall-began', { service, forMs });
    world.clock.after(forMs, () => {
      end?.();
      done();
    });
  },
  maxDurationMs: ({ forMs }) => forMs,
};
