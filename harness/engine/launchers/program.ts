/** The keys that say what a worker runs. Exactly one launcher's key is given. */

import type * as z from 'zod';
import { addIssue, keysGiven } from '../../core/config/objects.js';
import type { Launcher, LaunchHost, Program } from '../../core/world/launcher.js';
import { LAUNCHERS } from './index.js';

type Launchers = typeof LAUNCHERS;
type ProgramSettings = Partial<Record<keyof Launchers, unknown>>;

const NAMES = Object.keys(LAUNCHERS) as (keyof Launchers)[];
const launcher = (name: keyof Launchers): Launcher<unknown, unknown> => LAUNCHERS[name];

export const PROGRAM_KEYS = Object.fromEntries(NAMES.map((name) => [name, launcher(name).schema.optional()])) as {
  [Name in keyof Launchers]: z.ZodOptional<Launchers[Name]['schema']>;
};

export const launchersIn = (settings: ProgramSettings): (keyof Launchers)[] => keysGiven(settings, NAMES);

export function checkOneLauncher(settings: ProgramSettings, report: (message: string, key: string) => void): void {
  const [first, second] = launchersIn(settings);
  const instead = first === 'command' ? ', or give the image its arguments as image: { name: …, args: […] }' : '';
  if (second) report(`cannot stand beside ${first}. Keep one of the two${instead}.`, second);
}

export function programOf(settings: ProgramSettings): Program | undefined {
  const [name] = launchersIn(settings);
  return name && { [name]: launcher(name).plan(settings[name]) };
}

export function argvOfProgram(program: Program, host: LaunchHost): readonly string[] {
  return launchersIn(program).flatMap((name) => launcher(name).argv(program[name], host));
}

/** For a section that cannot run the fixture. */
export function checkCommandOrImage(settings: ProgramSettings, context: z.RefinementCtx): void {
  if (launchersIn(settings).length === 0)
    addIssue(context, 'is missing. Add a command, such as [node, worker.js], or image: NAME.', 'command');
  checkOneLauncher(settings, (message, key) => addIssue(context, message, key));
}
