/** Writes a launch in the keys of an experiment. */

import { relative } from 'node:path';
import type { Command } from '../../../core/world/launcher.js';
import type { Launch } from './launch.js';
import type { Notes } from './notes.js';
import type { ComposeService } from './service.js';
import { asWritten, looksLikePlaceholder, shellWord } from './text.js';

type Env = Launch['env'];
type CommandLaunch = Extract<Launch, { command: unknown }>;

const beyond = (env: Env, inherited: Env): [string, string][] =>
  Object.entries(env).filter(([name, text]) => name !== 'PORT' && inherited[name] !== text);

/** A line for sh that runs the command from the worker's folder. */
function shellLine({ command, cwd }: CommandLaunch, workerCwd: string, before: readonly string[]): string {
  const folder = relative(workerCwd, cwd);
  return [...(folder ? ['cd', shellWord(folder), '&&'] : []), ...before, ...command.map(shellWord)].join(' ');
}

/** For `prepare`, which has the worker's variables and folder. */
export function taskLine(launch: CommandLaunch, worker: Launch, workerCwd: string): string {
  const assignments = beyond(launch.env, worker.env).map(([name, text]) => shellWord(`${name}=${text}`));
  const line = shellLine(launch, workerCwd, assignments.length > 0 ? ['env', ...assignments] : []);
  return launch.cwd === workerCwd ? line : `(${line})`;
}

function commandOf(launch: CommandLaunch, workerCwd: string): Command {
  const { command, cwd } = launch;
  return cwd !== workerCwd || command.some(looksLikePlaceholder)
    ? shellLine(launch, workerCwd, ['exec'])
    : [...command];
}

/** `command` or `image`, and `env`. `inherited` are the variables that the program gets anyway. */
export function programKeys(
  service: ComposeService,
  launch: Launch,
  workerCwd: string,
  inherited: Env,
  notes: Notes,
): object {
  const env = beyond(launch.env, inherited).map(([name, text]) => {
    if (!looksLikePlaceholder(text)) return [name, wholeReference(text)];
    const origin = service.env.find((each) => each.name === name) ?? service;
    notes.add(
      'not-taken',
      origin,
      `holds braces that a run would fill in, so it is read from your environment. Export ${name}.`,
    );
    return [name, { fromEnv: name }];
  });
  const withEnv = env.length > 0 && { env: Object.fromEntries(env) };
  if ('command' in launch) return { command: commandOf(launch, workerCwd), ...withEnv };
  if (launch.args.some(looksLikePlaceholder))
    notes.add('check', service, 'its command holds braces that a run fills in, as it does {port}.');
  return {
    image: launch.args.length > 0 ? { name: launch.image, args: launch.args.map(asWritten) } : launch.image,
    ...withEnv,
  };
}

function wholeReference(text: string): string | { fromEnv: string } {
  const [, variable] = /^\{fromEnv:(\w+)\}$/.exec(text) ?? [];
  return variable === undefined ? text : { fromEnv: variable };
}
