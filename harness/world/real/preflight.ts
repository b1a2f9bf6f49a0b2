/** What must hold on this machine before a real run starts anything. */

import { statSync } from 'node:fs';
import { BadInputError, type Problem } from '../../experiment/bad-input.js';
import type { Command, Experiment } from '../../experiment/experiment.js';
import type { KeyPath } from '../../experiment/key-path.js';
import { problemAt } from '../../experiment/read.js';
import { HEADER_VALUE } from '../../experiment/schema/load.js';
import { commandLaunch, secretUses } from './launch.js';
import { whyNotBindable } from './ports.js';
import { whyNotRunnable } from './programs.js';

export function checkMachine(experiment: Experiment): void {
  const problems = [...secretProblems(experiment), ...commandProblems(experiment)];
  if (problems.length > 0) throw new BadInputError(problems);
}

export async function checkPort(experiment: Experiment, port: number): Promise<void> {
  const why = await whyNotBindable(port);
  if (why === 'EADDRINUSE') throw new BadInputError(portTaken(experiment, port));
  if (why === 'EACCES') {
    throw new BadInputError(problemAt(experiment, ['worker', 'port'], `port ${port} needs root. Use one above 1023.`));
  }
}

export function portTaken(experiment: Experiment, port: number): Problem {
  const message =
    `port ${port} is already in use by a process that this run did not start, and load goes only to its own worker. ` +
    'Stop that process, or leave the port out to get a free one.';
  return problemAt(experiment, ['worker', 'port'], message);
}

function secretProblems(experiment: Experiment): Problem[] {
  return secretUses(experiment).flatMap(({ path, variable }) => {
    const value = process.env[variable];
    if (value === undefined)
      return problemAt(experiment, path, `the variable ${variable} is not set. Export it first.`);
    if (path[0] === 'worker' || HEADER_VALUE.test(value)) return [];
    return problemAt(
      experiment,
      path,
      `the variable ${variable} does not fit a header. Make it one line of ASCII text.`,
    );
  });
}

function commandProblems(experiment: Experiment): Problem[] {
  const { cwd, env } = commandLaunch(experiment, [], 0);
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    const message = `"${experiment.worker.cwd}" is not a folder. The path starts from the experiment file's folder.`;
    return [problemAt(experiment, ['worker', 'cwd'], message)];
  }

  const { worker, supervisor, faults } = experiment.settings;
  const { preStop } = supervisor.stop;
  const commands: [KeyPath, Command | undefined][] = [
    [['worker', 'command'], worker.command],
    [['supervisor', 'stop', 'preStop', 'command'], typeof preStop === 'object' ? preStop.command : undefined],
    ...(faults ?? []).map(({ command }, index): [KeyPath, Command | undefined] => [
      ['faults', index, 'command'],
      command,
    ]),
  ];
  return commands.flatMap(([path, command]) => {
    const why =
      typeof command === 'object'
        ? whyNotRunnable(command[0] ?? '', cwd, env.PATH ?? process.env.PATH ?? '')
        : undefined;
    return why === undefined ? [] : problemAt(experiment, path, why);
  });
}
