import { createRequire } from 'node:module';
import { join } from 'node:path';

/**
 * Resolved by Node, because this code runs both from a bundle and, in tests, from its own folder.
 * Vitest gives a linked package no `import.meta.resolve`.
 */
const MANIFEST = createRequire(import.meta.url).resolve('exitdrill/package.json');

/** A file that the package ships, by its path from the package's root. */
export const packageFile = (path: string): string => join(MANIFEST, '..', path);
