import { mapDefined, ms } from '../../core/primitives/amounts.js';
import type { Command } from '../../core/world/launcher.js';
import type { Service } from '../../core/world/spec.js';
import { programOf } from '../launchers/program.js';
import { type SupervisorPolicy, supervisorPolicy } from '../supervisor/policy.js';
import { supervisor } from '../supervisor/schema.js';
import { PRESETS } from './presets/index.js';
import type { ServiceSettings, ServicesSettings } from './schema.js';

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
    services: Object.entries(services).map(([name, settings]) => servicePlan(name, settings, readyTimeoutMs)),
    prepare: prepare && { command: prepare.command, timeoutMs: ms(prepare.timeout) },
  };
}

function servicePlan(name: string, settings: ServiceSettings, readyTimeoutMs: number): ServicePlan {
  const { preset, args = [], env = {}, ready = {}, restart, recovery = '5s' } = settings;
  const { readyLog, stopSignal } = preset ? PRESETS[preset] : {};
  const stop = settings.stop ?? { signal: stopSignal };
  // As in a container, the children die with the main process. A database's would keep it from starting again.
  const policy = supervisorPolicy(supervisor.parse({ stop, restart, survivors: 'kill' }));
  return {
    name,
    program: programOf(settings) ?? {},
    preset: preset && { name: preset, args },
    env,
    port: settings.port,
    package: settings.package,
    listens: ready.port ?? true,
    finalStop: policy.stop,
    ready: {
      log: ready.log ?? readyLog,
      command: ready.command,
      timeoutMs: mapDefined(ready.timeout, ms) ?? readyTimeoutMs,
    },
    policy,
    recoveryMs: ms(recovery),
  };
}
