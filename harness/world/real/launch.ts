/** From the experiment's words for a command to what the operating system is given. */
import { resolve } from 'node:path';
import type { Command, Experiment, TextOrSecret } from '../../experiment/experiment.js';
import { type KeyPath, phasePath } from '../../experiment/key-path.js';
import { packageFile } from '../../experiment/package-files.js';
import type { Launch } from './keeper/protocol.js';

export function workerLaunch(experiment: Experiment, port: number): Launch {
  const { program } = experiment.worker;
  if ('command' in program) return commandLaunch(experiment, program.command, port);
  const argv = [process.execPath, packageFile('dist/fixtures/worker/main.js'), JSON.stringify(program.fixture)];
  return { ...commandLaunch(experiment, [], port), argv };
}

export function commandLaunch({ dir, worker }: Experiment, command: Command, port: number): Launch {
  const withPort = (text: string): string => text.replaceAll('{port}', String(port));
  const env = Object.entries(worker.env).map(([name, value]) => [
    name,
    typeof value === 'string' ? withPort(value) : reveal(value),
  ]);
  return {
    argv: (typeof command === 'string' ? ['/bin/sh', '-c', command] : command).map(withPort),
    cwd: resolve(dir, worker.cwd),
    env: { ...Object.fromEntries(env), PORT: String(port) },
  };
}

export function revealAll(values: Readonly<Record<string, TextOrSecret>>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, reveal(value)]));
}

function reveal(value: TextOrSecret): string {
  return typeof value === 'string' ? value : (process.env[value.fromEnv] ?? '');
}

export interface SecretUse {
  readonly path: KeyPath;
  readonly variable: string;
}

export function secretUses({ worker, load, settings }: Experiment): SecretUse[] {
  const under = (path: KeyPath, values: Readonly<Record<string, TextOrSecret>>): SecretUse[] =>
    Object.entries(values).flatMap(([name, value]) =>
      typeof value === 'string' ? [] : [{ path: [...path, name], variable: value.fromEnv }],
    );
  return [
    ...under(['worker', 'env'], worker.env),
    ...load.flatMap(({ request }, index) => under([...phasePath(settings, index), 'headers'], request.headers)),
  ];
}

/** What to mask, longest first. Logs are masked line by line, and may show a token without its `Bearer`. */
export function secretTexts(experiment: Experiment): string[] {
  return secretUses(experiment)
    .flatMap(({ variable }) => (process.env[variable] ?? '').split('\n'))
    .map((line) => line.trim().replace(/^(Bearer|Basic) +/i, ''))
    .filter((line) => line !== '')
    .sort((a, b) => b.length - a.length);
}
