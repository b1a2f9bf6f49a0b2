/** Turns an experiment's command into argv, cwd and environment, with placeholders filled in. */

import { resolve } from 'node:path';
import type { Command, Engine, ImagePlan, Program } from '../../core/world/launcher.js';
import type { Service, WorkerVersion, WorldSpec } from '../../core/world/spec.js';
import { imageOf } from '../../engine/launchers/image.js';
import { argvOfProgram } from '../../engine/launchers/program.js';
import { resolveSecret } from '../os/environment.js';
import { packageFile } from '../os/package-files.js';
import { asPid1 } from '../os/pid-namespace.js';
import type { Launch } from './keeper/messages.js';
import { keepsOwnPort } from './variables.js';

/** The ports, the scratch folder and the engines of one run. */
export interface Endpoints {
  readonly port: number;
  readonly scratchDir: string;
  /** By the service's name. */
  readonly servicePorts: Readonly<Record<string, number>>;
  readonly engines?: ReadonlyMap<ImagePlan, Engine>;
}

const withEnv = (spec: WorldSpec, env: WorkerVersion['env']): WorldSpec => ({
  ...spec,
  worker: { ...spec.worker, env },
});

export function workerLaunch(spec: WorldSpec, { program, env }: WorkerVersion, endpoints: Endpoints): Launch {
  const launch = programLaunch(withEnv(spec, env), program, endpoints);
  const { pid1 } = spec.worker;
  return { ...launch, pid1, argv: pid1 && !launch.image ? asPid1(launch.argv) : launch.argv };
}

/** A service always gets its own port in PORT. */
export function serviceLaunch(spec: WorldSpec, { env }: Service, program: Program, endpoints: Endpoints): Launch {
  const launch = programLaunch(withEnv(spec, { ...spec.worker.env, ...env }), program, endpoints);
  return { ...launch, env: { ...launch.env, PORT: `${endpoints.port}` } };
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
  const { port, scratchDir, servicePorts } = endpoints;
  const { dir, worker } = spec;
  const ports = Object.entries(servicePorts);
  const withPorts = (text: string): string =>
    ports.reduce(
      (filled, [name, servicePort]) => filled.replaceAll(`{${name}.port}`, `${servicePort}`),
      text.replaceAll('{port}', `${port}`),
    );
  // A shell command gets the folder through a variable, so that the shell does not interpret the path.
  const filled = (text: string, folder = scratchDir): string =>
    withPorts(text).replace(/(?<!\$)\{dir\}/g, () => folder);
  const env = Object.entries(worker.env).map(([name, value]) => [
    name,
    typeof value === 'string' ? filled(value) : resolveSecret(value),
  ]);
  const portVariables = ports.map(([name, servicePort]) => [`${name.toUpperCase()}_PORT`, `${servicePort}`]);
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
