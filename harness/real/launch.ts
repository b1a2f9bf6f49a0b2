/** From the experiment's words for a command to what the operating system is given. */
import { resolve } from 'node:path';
import type { Command, ProcessExperiment, TextOrSecret, WorkerVersion } from '../experiment/experiment.js';
import { packageFile } from '../files/package-files.js';
import { type KeyPath, phasePath } from '../primitives/key-path.js';
import type { Launch } from './keeper/messages.js';
import { keepsOwnPort } from './variables.js';

/** What a run is given to work with, afresh each time. */
export interface Endpoints {
  readonly port: number;
  readonly scratchDir: string;
  /** By the service's name. */
  readonly servicePorts: Readonly<Record<string, number>>;
}

export function workerLaunch(
  experiment: ProcessExperiment,
  { program, env }: WorkerVersion,
  endpoints: Endpoints,
): Launch {
  const released = { ...experiment, worker: { ...experiment.worker, env } };
  if ('command' in program) return commandLaunch(released, program.command, endpoints);
  const argv = [
    process.execPath,
    packageFile('dist/harness/launchers/fixture/main.node.js'),
    JSON.stringify(program.fixture),
  ];
  return { ...commandLaunch(released, [], endpoints), argv };
}

/** A service always gets its own port in PORT. */
export function serviceLaunch(experiment: ProcessExperiment, command: Command, endpoints: Endpoints): Launch {
  const launch = commandLaunch(experiment, command, endpoints);
  return { ...launch, env: { ...launch.env, PORT: `${endpoints.port}` } };
}

export function commandLaunch(
  experiment: ProcessExperiment,
  command: Command,
  { port, scratchDir, servicePorts }: Endpoints,
): Launch {
  const { dir, worker } = experiment;
  const ports = Object.entries(servicePorts);
  const withPorts = (text: string): string =>
    ports.reduce(
      (filled, [name, its]) => filled.replaceAll(`{${name}.port}`, `${its}`),
      text.replaceAll('{port}', `${port}`),
    );
  // In a line for the shell the folder is left to its variable, so that no character of its path can act.
  const filled = (text: string, folder = scratchDir): string =>
    withPorts(text).replace(/(?<!\$)\{dir\}/g, () => folder);
  const env = Object.entries(worker.env).map(([name, value]) => [
    name,
    typeof value === 'string' ? filled(value) : resolveSecret(value),
  ]);
  const portVariables = ports.map(([name, its]) => [`${name.toUpperCase()}_PORT`, `${its}`]);
  return {
    argv:
      typeof command === 'string'
        ? ['/bin/sh', '-c', filled(command, '"$EXITDRILL_DIR"')]
        : command.map((word) => filled(word)),
    cwd: resolve(dir, worker.cwd),
    env: {
      ...Object.fromEntries([...portVariables, ...env]),
      ...(keepsOwnPort(experiment) ? {} : { PORT: `${port}` }),
      EXITDRILL_DIR: scratchDir,
    },
  };
}

export function resolveSecrets(values: Readonly<Record<string, TextOrSecret>>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, resolveSecret(value)]));
}

function resolveSecret(value: TextOrSecret): string {
  return typeof value === 'string' ? value : (process.env[value.fromEnv] ?? '');
}

export interface SecretUse {
  readonly path: KeyPath;
  readonly variable: string;
}

export function secretUses({ worker, load, faults, settings }: ProcessExperiment): SecretUse[] {
  const under = (path: KeyPath, values: Readonly<Record<string, TextOrSecret>>): SecretUse[] =>
    Object.entries(values).flatMap(([name, value]) =>
      typeof value === 'string' ? [] : [{ path: [...path, name], variable: value.fromEnv }],
    );
  return [
    ...under(['worker', 'env'], worker.env),
    ...faults.flatMap(({ action }, index) =>
      action.do === 'deploy' ? under(['faults', index, 'to', 'env'], action.to.env) : [],
    ),
    ...load.flatMap(({ request }, index) => under([...phasePath(settings, index), 'headers'], request.headers)),
  ];
}
