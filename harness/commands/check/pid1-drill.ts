import type { ProfileName } from '../../engine/supervisor/profile.js';
import type { HttpSettings } from '../../kinds/http/schema.js';
import { pidNamespaceSupport } from '../../worlds/os/pid-namespace.js';
import type { Drill } from './drill.js';
import { HELD_OPEN, STOP } from './drill.js';
import { afterWarmUp, formatMs } from './drill-parts.js';

const CONTAINER_PROFILES: readonly (ProfileName | undefined)[] = ['kubernetes', 'docker'];

export const PID_1: Drill = {
  name: 'pid-1',
  description: 'The stop signal, with the server as PID 1, as it is in a container.',
  option: {
    key: 'pid1Drill',
    usage: '--profile docker',
    tries: 'the server as PID 1 of a container',
  },
  skipAfter: HELD_OPEN,
  shows: ['pid-1-ignores-signal'],
  spec: (timings, { graceMs = Infinity }) => ({
    pid1: true,
    // Well past what the plain stop took, whatever the real grace is.
    grace: formatMs(Math.min(graceMs, 3000 + 3 * timings.stopMs)),
    load: [afterWarmUp(timings, { burst: 1 })],
    faults: [{ ...STOP, when: { answered: 1 } }],
  }),
};

/**
 * `drilled`: the platform would make the server PID 1, and the other drills do not. `settled`: they do, or the platform
 * has an init.
 */
export type Pid1Coverage = 'drilled' | 'settled' | 'not-asked' | { readonly whyNot: string };

export function pid1Coverage({ supervisor, worker }: Pick<HttpSettings, 'supervisor' | 'worker'>): Pid1Coverage {
  if ((worker.pid1 ?? worker.image) !== undefined) return 'settled';
  if (!CONTAINER_PROFILES.includes(supervisor.profile)) return 'not-asked';
  const support = pidNamespaceSupport();
  return 'whyNot' in support ? support : 'drilled';
}
