import { existsSync, readdirSync, readFileSync } from 'node:fs';

export const HAS_PROC = existsSync('/proc/self/stat');

/** Empty if the process has exited or access is denied. */
export const readProc = (path: string): string => readUnlessGone(`/proc/${path}`);

export const readUnlessGone = (file: string): string => unlessGone(() => readFileSync(file, 'utf8')) ?? '';

export function listProc(path: string): number[] {
  return (unlessGone(() => readdirSync(`/proc/${path}`)) ?? []).map(Number).filter(Number.isInteger);
}

function unlessGone<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    // Running out of descriptors must not be mistaken for the process having exited.
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EMFILE' || code === 'ENFILE') throw error;
    return undefined;
  }
}

/** The fields of a `stat` file that we use, by their numbers in proc(5). */
export function readStat(path: string): { readonly name: string; field(number: number): string } | undefined {
  // The name may itself hold spaces and brackets.
  const [, name, rest] = /^\d+ \((.*)\) (.*)$/s.exec(readProc(`${path}/stat`)) ?? [];
  if (name === undefined || rest === undefined) return undefined;
  const fields = rest.split(' ');
  return { name, field: (number) => fields[number - 3] ?? '' };
}

export interface ThreadTimes {
  readonly runMs: number;
  readonly waitMs: number;
}

/** How long a thread has run, and waited for a core, since it began. Both are 0 where /proc does not say. */
export function threadTimes(thread: number): ThreadTimes {
  const [runNs = 0, waitNs = 0] = readProc(`${thread}/schedstat`).split(' ').map(Number);
  return { runMs: runNs / 1e6, waitMs: waitNs / 1e6 };
}

/** A field of a file such as `status`. 0 if it is not there. */
export const fieldKiB = (text: string, name: string): number =>
  Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(text)?.[1] ?? 0);
