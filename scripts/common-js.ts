/** What the CommonJS packages among our dependencies expect to find, at the top of a bundle. */
export const COMMON_JS = `import { createRequire as requireFrom } from 'node:module';
const require = requireFrom(import.meta.url), __filename = import.meta.filename;`;
