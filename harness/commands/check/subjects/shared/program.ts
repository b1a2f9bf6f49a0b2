import { existsSync } from 'node:fs';
import type { CheckTarget, Section } from '../../check-target.js';

export function commandOrImageOf(target: CheckTarget): Section {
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
