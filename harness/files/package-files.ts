import { fileURLToPath } from 'node:url';

/** Resolved by Node, because this code runs both from the library's folder and from the command's bundle. */
const ROOT = import.meta.resolve('exitdrill/package.json');

/** A file that the package ships, by its path from the package's root. */
export const packageFile = (path: string): string => fileURLToPath(new URL(path, ROOT));
