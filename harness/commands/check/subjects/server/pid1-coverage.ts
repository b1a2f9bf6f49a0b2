import type { ProfileName } from '../../../../engine/supervisor/profile.js';
import type { HttpSettings } from '../../../../kinds/http/schema.js';
import { pidNamespaceSupport } from '../../../../worlds/os/pid-namespace.js';

const CONTAINER_PROFILES: readonly (ProfileName | undefined)[] = ['kubernetes', 'docker'];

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
