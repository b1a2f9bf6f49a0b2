import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import which from 'which';
import { isFolder } from './files.js';

/** The file that a program's name or path stands for, for a process that starts in `cwd`. */
export function findProgram(program: string, cwd = '.', searchPath = process.env.PATH ?? ''): string | undefined {
  const path = foldersOf(searchPath, cwd).join(delimiter);
  return which.sync(program.includes('/') ? resolve(cwd, program) : program, { path, nothrow: true }) ?? undefined;
}

const foldersOf = (searchPath: string, cwd: string): string[] =>
  searchPath.split(delimiter).map((dir) => resolve(cwd, dir));

export function whyNotRunnable(program: string, cwd: string, searchPath: string): string | undefined {
  if (findProgram(program, cwd, searchPath)) return undefined;
  const files = (program.includes('/') ? [cwd] : foldersOf(searchPath, cwd)).map((dir) => resolve(dir, program));
  if (files.some((file) => existsSync(file) && !isFolder(file))) {
    return `the command "${program}" is not executable. Run chmod +x on it, or name its interpreter first.`;
  }
  if (/\s/.test(program))
    return `the command "${program}" was not found. In a list, each argument is an item of its own.`;
  return program.includes('/')
    ? `the command "${program}" was not found in ${cwd}. Check the path, or set worker.cwd.`
    : `the command "${program}" was not found on PATH. Install it, or give its path.`;
}
