import { mapDefined, ms } from '../../core/primitives/amounts.js';
import type { Command } from '../../core/world/launcher.js';
import type { Service } from '../../core/world/spec.js';
import { programOf } from '../launchers/program.js';
import { type SupervisorPolicy, supervisorPolicy } from '../supervisor/policy.js';
import { supervisor } from '../supervisor/schema.js';
import { PRESETS } from './presets/index.js';
import { type ServicesSettings, STOP_GRACE } from './schema.js';

export interface ServicePlan extends Service {
  readonly ready: { readonly log?: string; readonly command?: Command; readonly timeoutMs: number };
  readonly policy: SupervisorPolicy;
  readonly recoveryMs: number;
}

export interface ServicesPlan {
  readonly services: readonly ServicePlan[];
  readonly prepare?: { readonly command: Command; readonly timeoutMs: number };
}

export function servicesPlan({ services = {}, prepare }: ServicesSettings, readyTimeoutMs: number): ServicesPlan {
  return {
    services: Object.entries(services).map(
      ([
        name,
        { ready = {}, stop: ownStop, restart, recovery = '5s', env = {}, command, image, preset, args = [], ...rest },
      ]) => {
        const { readyLog, stopSignal } = preset ? PRESETS[preset] : {};
        const stop = ownStop ?? (stopSignal && { signal: stopSignal, grace: STOP_GRACE });
        // As in a container, the children die with the main process. A database's would keep it from starting again.
        const policy = supervisorPolicy(supervisor.parse({ stop, restart, survivors: 'kill' }));
        return {
          name,
          ...rest,
          program: programOf({ command, image }) ?? {},
          preset: preset && { name: preset, args },
          env,
          listens: ready.port ?? true,
          finalStop: stop && policy.stop,
          ready: {
            log: ready.log ?? readyLog,
            command: ready.command,
            timeoutMs: mapDefined(ready.timeout, ms) ?? readyTimeoutMs,
          },
          policy,
          recoveryMs: ms(recovery),
        };
      },
    ),
    prepare: prepare && { command: prepare.command, timeoutMs: ms(prepare.timeout) },
  };
}
