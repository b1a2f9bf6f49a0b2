/** Turns an experiment's command into argv, cwd and environment, with placeholders filled in. */

import { resolve } from 'node:path';
import type { Command, Engine, ImagePlan, Program } from '../../core/world/launcher.js';
import type { Service, WorkerVersion, WorldSpec } from '../../core/world/spec.js';
import { imageOf } from '../../engine/launchers/image.js';
import { argvOfProgram } from '../../engine/launchers/program.js';
import type { Preset, PresetInstance } from '../../engine/services/presets/shared/preset.js';
import { resolveSecret } from '../os/environment.js';
import { packageFile } from '../os/package-files.js';
import { asPid1 } from '../os/pid-namespace.js';
import type { Launch } from './keeper/messages.js';
import { findPresetProgram, presetOf, presetSettings, startingPreset } from './presets.js';
import { keepsOwnPort } from './variables.js';

/** The ports, the scratch folder and the engines of one run. */
export interface Endpoints {
  readonly port: number;
  readonly scratchDir: string;
  /** By the service's name. */
  readonly servicePorts: Readonly<Record<string, number>>;
  /** For the worker alone: the ports of the relays that stand before services. */
  readonly relayPorts?: Readonly<Record<string, number>>;
  readonly engines?: ReadonlyMap<ImagePlan, Engine>;
}

const withEnv = (spec: WorldSpec, env: WorkerVersion['env']): WorldSpec => ({
  ...spec,
  worker: { ...spec.worker, env },
});

export function workerLaunch(spec: WorldSpec, { program, env }: WorkerVersion, endpoints: Endpoints): Launch {
  const servicePorts = { ...endpoints.servicePorts, ...endpoints.relayPorts };
  const launch = programLaunch(withEnv(spec, env), program, { ...endpoints, servicePorts });
  const { pid1 } = spec.worker;
  return { ...launch, pid1, argv: pid1 && !launch.image ? asPid1(launch.argv) : launch.argv };
}

/** A service always gets its own port in PORT. */
export function serviceLaunch(spec: WorldSpec, { env }: Service, program: Program, endpoints: Endpoints): Launch {
  const launch = programLaunch(withEnv(spec, { ...spec.worker.env, ...env }), program, endpoints);
  return { ...launch, env: { ...launch.env, PORT: `${endpoints.port}` } };
}

/** What starts a service: its own command or image, or else its preset. */
export function serviceProgram(spec: WorldSpec, service: Service, endpoints: Endpoints): Program {
  const preset = startingPreset(service);
  return preset ? { command: preset.argv(presetInstance(spec, service, preset, endpoints)) } : service.program;
}

/** Each service that its preset starts, as far as that does not depend on a port. */
export function presetsOfRun(spec: WorldSpec, scratchDir: string): { preset: Preset; instance: PresetInstance }[] {
  return spec.services.flatMap((service) => {
    const preset = startingPreset(service);
    return preset ? [{ preset, instance: presetInstance(spec, service, preset, { port: 0, scratchDir }) }] : [];
  });
}

function presetInstance(
  spec: WorldSpec,
  service: Service,
  preset: Preset,
  { port, scratchDir }: Pick<Endpoints, 'port' | 'scratchDir'>,
): PresetInstance {
  const { cwd, searchPath } = whereCommandsRun(spec, service);
  const file = findPresetProgram(preset, cwd, searchPath) ?? preset.program;
  const dir = resolve(scratchDir, `.exitdrill-service-${service.name}`);
  return { ...presetSettings(spec, service), file, port, dir, seedFile: `${dir}.seed` };
}

export function whereCommandsRun(
  spec: WorldSpec,
  service?: Service,
): { readonly cwd: string; readonly searchPath: string } {
  const own = withEnv(spec, { ...spec.worker.env, ...service?.env });
  const { cwd, env } = commandLaunch(own, [], { port: 0, scratchDir: '', servicePorts: {} });
  return { cwd, searchPath: env.PATH ?? process.env.PATH ?? '' };
}

/** How others reach each service. `{NAME.port}`, `{NAME.url}` and `NAME_PORT` get their values nowhere else. */
function serviceAddresses(spec: WorldSpec, { servicePorts }: Endpoints): { name: string; port: number; url: string }[] {
  return spec.services.map((service) => {
    const port = servicePorts[service.name] ?? 0;
    const url = presetOf(service)?.url(port, presetSettings(spec, service)) ?? `http://127.0.0.1:${port}`;
    return { name: service.name, port, url };
  });
}

function programLaunch(spec: WorldSpec, program: Program, endpoints: Endpoints): Launch {
  const argv = argvOfProgram(program, {
    stretch: spec.stretch ?? 1,
    argvOf: (command) => commandLaunch(spec, command, endpoints).argv,
    argvOfScript: (path) => [process.execPath, packageFile(path)],
  });
  const image = imageOf(program);
  const engine = image && endpoints.engines?.get(image);
  return { ...commandLaunch(spec, [], endpoints), argv, image: image && engine && { name: image.name, engine } };
}

export function commandLaunch(spec: WorldSpec, command: Command, endpoints: Endpoints): Launch {
  const { port, scratchDir } = endpoints;
  const { dir, worker } = spec;
  const addresses = serviceAddresses(spec, endpoints);
  const withPorts = (text: string): string =>
    addresses.reduce(
      (filled, { name, port, url }) => filled.replaceAll(`{${name}.port}`, `${port}`).replaceAll(`{${name}.url}`, url),
      text.replaceAll('{port}', `${port}`),
    );
  // A shell command gets the folder through a variable, so that the shell does not interpret the path.
  const filled = (text: string, folder = scratchDir): string =>
    withPorts(text).replace(/(?<!\$)\{dir\}/g, () => folder);
  const env = Object.entries(worker.env).map(([name, value]) => [
    name,
    typeof value === 'string' ? filled(value) : resolveSecret(value),
  ]);
  const portVariables = addresses.map(({ name, port }) => [`${name.toUpperCase()}_PORT`, `${port}`]);
  return {
    argv:
      typeof command === 'string'
        ? ['/bin/sh', '-c', filled(command, '"$EXITDRILL_DIR"')]
        : command.map((word) => filled(word)),
    cwd: resolve(dir, worker.cwd),
    env: {
      ...Object.fromEntries([...portVariables, ...env]),
      ...(keepsOwnPort(spec) ? {} : { PORT: `${port}` }),
      EXITDRILL_DIR: scratchDir,
    },
  };
}
