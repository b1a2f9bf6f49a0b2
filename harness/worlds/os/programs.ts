import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** The file that a program's name or path stands for. */
export function findProgram(
  program: string,
  cwd = '.',
  searchPath = process.env.PATH ?? '',
  mode = constants.X_OK,
): string | undefined {
  const dirs = program.includes('/') ? ['.'] : searchPath.split(delimiter);
  return dirs.map((dir) => resolve(cwd, dir, program)).find((file) => isFile(file, mode));
}

export function whyNotRunnable(program: string, cwd: string, searchPath: string): string | undefined {
  if (findProgram(program, cwd, searchPath)) return undefined;
  if (findProgram(program, cwd, searchPath, constants.F_OK)) {
    return `the command "${program}" is not executable. Run chmod +x on it, or name its interpreter first.`;
  }
  if (/\s/.test(program))
    return `the command "${program}" was not found. In a list, each argument is an item of its own.`;
  return program.includes('/')
    ? `the command "${program}" was not found in ${cwd}. Check the path, or set worker.cwd.`
    : `the command "${program}" was not found on PATH. Install it, or give its path.`;
}

function isFile(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
