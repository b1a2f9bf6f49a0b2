/** What must hold on this machine before a real run starts anything. */

import { accessSync, constants } from 'node:fs';
import { tmpdir } from 'node:os';
import { HEADER_VALUE } from '../../core/config/headers.js';
import { problemAt } from '../../core/config/problems.js';
import { BadInputError, type Problem } from '../../core/primitives/bad-input.js';
import type { KeyPath } from '../../core/primitives/key-path.js';
import type { Service, WorldSpec } from '../../core/world/spec.js';
import { commandOf } from '../../engine/launchers/command.js';
import { imageOf } from '../../engine/launchers/image.js';
import { isFolder } from '../os/files.js';
import { pidNamespaceSupport } from '../os/pid-namespace.js';
import { whyNotBindable } from '../os/ports.js';
import { findProgram, whyNotRunnable } from '../os/programs.js';
import { checkDataFolder } from './data-folder.js';
import { enginesFor } from './images.js';
import { whereCommandsRun } from './launch.js';
import { MissingProgramError } from './missing-program.js';
import { findPresetProgram, startingPreset } from './presets.js';
import { secretUses } from './secrets.js';
import { straceSupport, whyNotTraceable } from './trace/strace.js';
import { fixedPort } from './variables.js';

export function checkMachine(spec: WorldSpec): void {
  const { cwd, searchPath } = whereCommandsRun(spec);
  const ofServices = spec.services.map(({ name, program: runs, package: source }) => {
    const command = commandOf(runs) ?? [];
    const program = typeof command === 'string' ? /^\s*(?:exec\s+)?([\w./-]+)(\s|$)/.exec(command)?.[1] : command[0];
    return { path: ['services', name], program, source };
  });
  const ofWorker = Object.entries(spec.worker.requires).map(([program, source]) => ({
    path: ['worker', 'requires'],
    program,
    source,
  }));
  for (const { path, program, source } of [...ofServices, ...ofWorker]) {
    if (source === undefined || program === undefined || findProgram(program, cwd, searchPath)) continue;
    throw notInstalled(spec, path, program, source);
  }
  for (const service of spec.services) checkPreset(spec, service);

  enginesFor(spec);
  checkPid1(spec);
  checkDataFolder(spec);
  if (spec.rewinds > 0) checkTracing(spec);

  const problems = [...scratchProblems(), ...secretProblems(spec), ...commandProblems(spec)];
  if (problems.length > 0) throw new BadInputError(problems);
}

const notInstalled = (spec: WorldSpec, path: KeyPath, program: string, source: string): Error =>
  new MissingProgramError(problemAt(spec, path, `${program} is not installed. Install the package ${source}.`));

function checkPreset(spec: WorldSpec, service: Service): void {
  const preset = startingPreset(service);
  const { cwd, searchPath } = whereCommandsRun(spec, service);
  if (preset && !findPresetProgram(preset, cwd, searchPath))
    throw notInstalled(spec, ['services', service.name, 'preset'], preset.program, service.package ?? preset.package);
}

function checkPid1(spec: WorldSpec): void {
  const support = spec.worker.pid1 && !imageOf(spec.worker.program) ? pidNamespaceSupport() : undefined;
  if (!support || 'wrapper' in support) return;
  const message = `needs a PID namespace, which this system does not give: ${support.whyNot}. Allow user namespaces, or use an image.`;
  throw new MissingProgramError(problemAt(spec, ['worker', 'pid1'], message));
}

function checkTracing(spec: WorldSpec): void {
  const problem = (why: string): Problem =>
    problemAt(spec, ['faults'], `a fault needs a record of the worker's changes to files, but ${why}.`);
  const whyNot = whyNotTraceable(spec);
  if (whyNot) throw new BadInputError(problem(whyNot));
  const support = straceSupport();
  if ('whyNot' in support) throw new MissingProgramError(problem(support.whyNot));
}

export async function checkPort(spec: WorldSpec, port: number, path = portPath(spec)): Promise<void> {
  const why = await whyNotBindable(port);
  if (why === 'EADDRINUSE') throw new BadInputError(portTaken(spec, port, path));
  if (why === 'EACCES') {
    throw new BadInputError(problemAt(spec, path, `port ${port} needs root. Use one above 1023.`));
  }
}

export function portTaken(spec: WorldSpec, port: number, path = portPath(spec)): Problem {
  const message =
    `port ${port} is already in use by a process that this run did not start, and load goes only to its own worker. ` +
    'Stop that process, or leave the port out to get a free one.';
  return problemAt(spec, path, message);
}

const portPath = (spec: WorldSpec): KeyPath => fixedPort(spec)?.path ?? ['worker', 'port'];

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

function secretProblems(spec: WorldSpec): Problem[] {
  return secretUses(spec).flatMap(({ path, variable }) => {
    const value = process.env[variable];
    if (value === undefined) return problemAt(spec, path, `the variable ${variable} is not set. Export it first.`);
    if (path.at(-2) !== 'headers' || HEADER_VALUE.test(value)) return [];
    return problemAt(spec, path, `the variable ${variable} does not fit a header. Make it one line of ASCII text.`);
  });
}

function commandProblems(spec: WorldSpec): Problem[] {
  const { cwd, searchPath } = whereCommandsRun(spec);
  if (!isFolder(cwd)) {
    const message = `"${spec.worker.cwd}" is not a folder. The path starts from the experiment file's folder.`;
    return [problemAt(spec, ['worker', 'cwd'], message)];
  }

  return spec.commands.flatMap(({ path, command }) => {
    // A shell command cannot be checked without running it.
    const why = typeof command === 'string' ? undefined : whyNotRunnable(command[0] ?? '', cwd, searchPath);
    return why === undefined ? [] : problemAt(spec, [...path, 'command'], why);
  });
}
