import { existsSync } from 'node:fs';
import { BadInputError } from '../../../../core/primitives/bad-input.js';
import type { CheckTarget, Section } from '../../check-target.js';

/** The `worker` of a drill: the experiment's own, or else the command or the image. `--env` is laid over either. */
export function workerOf(target: CheckTarget, own?: Section & { readonly env?: Section }): Section & { env?: Section } {
  const env = { ...own?.env, ...variablesOf(target) };
  return { ...(own ?? commandOrImageOf(target)), ...(Object.keys(env).length > 0 && { env }) };
}

/** The last of a name counts. */
export function variablesOf({ env = [] }: Pick<CheckTarget, 'env'>): Section {
  return Object.fromEntries(
    env.map((line) => {
      const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(line) ?? [];
      if (name === undefined)
        throw new BadInputError({ place: { source: '--env' }, message: 'needs a name and a value. Write NAME=VALUE.' });
      return [name, textOrFromEnv(value)];
    }),
  );
}

/** An option's value, which may be `{fromEnv: NAME}`, as an experiment has it. */
export function textOrFromEnv(value: string): string | { fromEnv: string } {
  const [, fromEnv] = /^\{\s*fromEnv:\s*(\S+?)\s*\}$/.exec(value) ?? [];
  return fromEnv ? { fromEnv } : value;
}

function commandOrImageOf(target: CheckTarget): Section {
  const { image, command: args } = target;
  if (image === undefined) return { command: commandOf(target) };
  return { image: args.length > 0 ? { name: image, args } : image };
}

/** A command line that was quoted whole, or starts by setting a variable, is for the shell. */
function commandOf({ command }: CheckTarget): string | readonly string[] {
  const [first = ''] = command;
  if (command.length === 1 && /\s/.test(first) && !existsSync(first)) return first;
  return /^\w+=/.test(first) ? ['env', ...command] : command;
}
