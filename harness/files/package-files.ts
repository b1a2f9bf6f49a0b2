import { fileURLToPath } from 'node:url';

/** Asked of Node, since this code runs from the library's folder and from the command's bundle alike. */
const ROOT = import.meta.resolve('exitdrill/package.json');

/** A file that the package ships, by its path from the package's root. */
export const packageFile = (path: string): string => fileURLToPath(new URL(path, ROOT));
