import { command as schema } from '../../core/config/objects.js';
import type { Command, Launcher, Program } from '../../core/world/launcher.js';

export const command: Launcher<Command, Command> = {
  schema,
  plan: (settings) => settings,
  argv: (plan, host) => host.argvOf(plan),
};

export const commandOf = (program: Program): Command | undefined => program.command as Command | undefined;
