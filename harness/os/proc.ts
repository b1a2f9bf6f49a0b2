import { existsSync, readdirSync, readFileSync } from 'node:fs';

export const HAS_PROC = existsSync('/proc/self/stat');

/** Empty if the process has gone, which it may do at any moment, or if we may not look. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch (error) {
    throwIfOurs(error);
    return '';
  }
}

export function listProc(path: string): number[] {
  try {
    return readdirSync(`/proc/${path}`).map(Number).filter(Number.isInteger);
  } catch (error) {
    throwIfOurs(error);
    return [];
  }
}

/** To be out of descriptors must not pass for the process having gone. */
function throwIfOurs(error: unknown): void {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'EMFILE' || code === 'ENFILE') throw error;
}

/** The fields of a `stat` file that we use, by their numbers in proc(5). */
export function readStat(path: string): { readonly name: string; field(number: number): string } | undefined {
  // The name may itself hold spaces and brackets.
  const [, name, rest] = /^\d+ \((.*)\) (.*)$/s.exec(readProc(`${path}/stat`)) ?? [];
  if (name === undefined || rest === undefined) return undefined;
  const fields = rest.split(' ');
  return { name, field: (number) => fields[number - 3] ?? '' };
}
