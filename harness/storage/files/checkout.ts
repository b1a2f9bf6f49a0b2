import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const isCheckoutTop = (folder: string): boolean => existsSync(join(folder, '.git'));

/** The folder and its parents, up to the top of the git checkout: what lies above belongs to another project. */
export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder || isCheckoutTop(folder) ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}
