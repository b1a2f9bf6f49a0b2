/** What must hold on this machine before a real run starts anything. */

import { accessSync, constants, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { problemAt } from '../config/problems.js';
import type { ProcessExperiment } from '../experiment/experiment.js';
import { HEADER_VALUE } from '../load/schema.js';
import { whyNotBindable } from '../os/ports.js';
import { findProgram, whyNotRunnable } from '../os/programs.js';
import { BadInputError, type Problem } from '../primitives/bad-input.js';
import type { KeyPath } from '../primitives/key-path.js';
import { commandLaunch, secretUses } from './launch.js';
import { fixedPort } from './variables.js';

/** The experiment is sound, but needs a package that this machine lacks. */
export class MissingProgramError extends BadInputError {}

export function checkMachine(experiment: ProcessExperiment): void {
  const { cwd, searchPath } = whereCommandsRun(experiment);
  const ofServices = experiment.services.map(({ name, command, package: source }) => {
    const program = typeof command === 'string' ? /^\s*(?:exec\s+)?([\w./-]+)(\s|$)/.exec(command)?.[1] : command[0];
    return { path: ['services', name], program, source };
  });
  const ofWorker = Object.entries(experiment.worker.requires).map(([program, source]) => ({
    path: ['worker', 'requires'],
    program,
    source,
  }));
  for (const { path, program, source } of [...ofServices, ...ofWorker]) {
    if (source === undefined || program === undefined || findProgram(program, cwd, searchPath)) continue;
    throw new MissingProgramError(
      problemAt(experiment, path, `${program} is not installed. Install the package ${source}.`),
    );
  }

  const problems = [...scratchProblems(), ...secretProblems(experiment), ...commandProblems(experiment)];
  if (problems.length > 0) throw new BadInputError(problems);
}

export async function checkPort(experiment: ProcessExperiment, port: number): Promise<void> {
  const why = await whyNotBindable(port);
  if (why === 'EADDRINUSE') throw new BadInputError(portTaken(experiment, port));
  if (why === 'EACCES') {
    throw new BadInputError(
      problemAt(experiment, portPath(experiment), `port ${port} needs root. Use one above 1023.`),
    );
  }
}

export function portTaken(experiment: ProcessExperiment, port: number): Problem {
  const message =
    `port ${port} is already in use by a process that this run did not start, and load goes only to its own worker. ` +
    'Stop that process, or leave the port out to get a free one.';
  return problemAt(experiment, portPath(experiment), message);
}

const portPath = (experiment: ProcessExperiment): KeyPath => fixedPort(experiment)?.path ?? ['worker', 'port'];

function scratchProblems(): Problem[] {
  try {
    accessSync(tmpdir(), constants.W_OK);
    return [];
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return [
      { message: `The temporary folder ${tmpdir()} cannot be written to (${code}). Set TMPDIR to one that can.` },
    ];
  }
}

function secretProblems(experiment: ProcessExperiment): Problem[] {
  return secretUses(experiment).flatMap(({ path, variable }) => {
    const value = process.env[variable];
    if (value === undefined)
      return problemAt(experiment, path, `the variable ${variable} is not set. Export it first.`);
    if (path[0] !== 'load' || HEADER_VALUE.test(value)) return [];
    return problemAt(
      experiment,
      path,
      `the variable ${variable} does not fit a header. Make it one line of ASCII text.`,
    );
  });
}

function whereCommandsRun(experiment: ProcessExperiment): { readonly cwd: string; readonly searchPath: string } {
  const { cwd, env } = commandLaunch(experiment, [], { port: 0, scratchDir: '', servicePorts: {} });
  return { cwd, searchPath: env.PATH ?? process.env.PATH ?? '' };
}

/** Every `command` that is a list. What a shell makes of a string is known only by running it. */
function commandsIn(value: unknown, path: KeyPath): [path: KeyPath, program: string][] {
  if (typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value) && path.at(-1) === 'command') return [[path, value[0]]];
  return Object.entries(value).flatMap(([key, inner]) =>
    commandsIn(inner, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

function commandProblems(experiment: ProcessExperiment): Problem[] {
  const { cwd, searchPath } = whereCommandsRun(experiment);
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    const message = `"${experiment.worker.cwd}" is not a folder. The path starts from the experiment file's folder.`;
    return [problemAt(experiment, ['worker', 'cwd'], message)];
  }

  return commandsIn(experiment.settings, []).flatMap(([path, program]) => {
    const why = whyNotRunnable(program, cwd, searchPath);
    return why === undefined ? [] : problemAt(experiment, path, why);
  });
}
