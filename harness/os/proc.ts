import { existsSync, readdirSync, readFileSync } from 'node:fs';

export const HAS_PROC = existsSync('/proc/self/stat');

/** Empty if the process has exited or access is denied. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch (error) {
    throwIfOutOfDescriptors(error);
    return '';
  }
}

export function listProc(path: string): number[] {
  try {
    return readdirSync(`/proc/${path}`).map(Number).filter(Number.isInteger);
  } catch (error) {
    throwIfOutOfDescriptors(error);
    return [];
  }
}

/** Running out of descriptors must not be mistaken for the process having exited. */
function throwIfOutOfDescriptors(error: unknown): void {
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
