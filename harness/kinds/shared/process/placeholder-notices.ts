/** Words in braces that look like placeholders, and are none. They may be a program's own text, so they are not refused. */

import { type KeyPath, leavesOf, writeKeyPath } from '../../../core/primitives/key-path.js';
import { isMisspelt } from '../../../core/primitives/suggest.js';
import type { ServicesSettings } from '../../../engine/services/schema.js';

/** `${config.port}` belongs to a shell or a script. */
const IN_BRACES = /(?<!\$)\{(\w+(?:\.\w+)?)\}/g;

export interface WordInBraces {
  readonly path: KeyPath;
  readonly word: string;
  /** The text has spaces, so it may be a script with braces of its own. */
  readonly inScript: boolean;
}

/** Those of every command, argument and variable. */
export const wordsInCommands = (settings: object): WordInBraces[] =>
  leavesOf(settings).flatMap(([path, text]) => {
    if (typeof text !== 'string' || !['env', 'command', 'args'].some((key) => path.includes(key))) return [];
    const inScript = !path.includes('env') && /\s/.test(text);
    return [...text.matchAll(IN_BRACES)].map(([, word = '']) => ({ path, word, inScript }));
  });

export const leftAsWritten = (path: KeyPath, word: string, known: readonly string[]): string =>
  `${writeKeyPath(path)} has {${word}}, which is left as it is written. The placeholders there are ${known.map((name) => `{${name}}`).join(', ')}`;

export function placeholderNotices(settings: ServicesSettings): string[] {
  const services = Object.keys(settings.services ?? {});
  const known = ['port', 'dir', ...services.flatMap((name) => [`${name}.port`, `${name}.url`])];
  return wordsInCommands(settings).flatMap(({ path, word, inScript }) => {
    // As in `const {PORT} = process.env`.
    if (known.includes(inScript ? word.toLowerCase() : word)) return [];
    const isOfService = !inScript && services.some((name) => word.startsWith(`${name}.`));
    return isOfService || isMisspelt(word, known) ? leftAsWritten(path, word, known) : [];
  });
}
