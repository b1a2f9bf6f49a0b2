import { ms } from '../../core/primitives/amounts.js';
import type { WorkerPlan } from '../../core/world/spec.js';
import { programOf } from '../launchers/program.js';
import { probeDelayMs, type SupervisorPolicy } from './policy.js';
import { protocolPlan, withProbePath } from './protocol-settings.js';
import type { WorkerSettings } from './worker-schema.js';

export interface SupervisedPlan {
  readonly worker: WorkerPlan;
  readonly supervisor: SupervisorPolicy;
  /** Each replica has a port of its own, and requests go to those that are ready. */
  readonly balanced: boolean;
  /** In all, with those that deploys start. */
  readonly replicasStarted: number;
}

export function workerPlan(settings: WorkerSettings, policy: SupervisorPolicy): WorkerPlan {
  const { cwd = '.', env = {}, requires = {}, replicas, pid1, port, effects, ready } = settings;
  return {
    program: programOf(settings) ?? { command: [] },
    protocol: protocolPlan(settings),
    replicas,
    requires,
    cwd,
    data: settings.data ?? '{dir}',
    env,
    pid1,
    port,
    effects,
    steps: settings.steps ?? [],
    listens: true,
    ready: {
      http: withProbePath(ready, settings).http,
      headers: ready.headers,
      log: ready.log,
      timeoutMs: ms(ready.timeout) + probeDelayMs(policy),
    },
  };
}
