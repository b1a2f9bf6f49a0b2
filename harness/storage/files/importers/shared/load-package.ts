import { createRequire } from 'node:module';

/** Loads a parser when its format is met, so that no other command starts slower. Files are read synchronously. */
export const loadPackage = createRequire(import.meta.url);
