/** The keys that an experiment of any kind has. */
import * as z from 'zod';
import { addIssue, section } from '../../core/config/objects.js';
import { oneOf, text, textLike } from '../../core/config/scalars.js';
import type { Language } from '../../core/primitives/label.js';

export function commonKeys<Name extends string>(name: Name) {
  return {
    version: textLike(/^1$/, '1, or upgrade exitdrill to read a later version').transform(Number).prefault(1),
    kind: oneOf([name]).prefault(name),
    description: z
      .union([text, section({ en: text, tr: text } satisfies Record<Language, unknown>)])
      .nullish()
      .transform((words) => words ?? undefined)
      .optional()
      .describe('What the experiment shows, in a sentence. For a playground in two languages: { en: …, tr: … }.'),
  };
}

/** For a key that a shared section has, and this kind has no use for. */
export function addIssueIfGiven(
  context: z.RefinementCtx,
  value: unknown,
  kindName: string,
  ...path: (string | number)[]
): void {
  if (value !== undefined && value !== false)
    addIssue(context, `does not apply to "kind: ${kindName}". Remove it.`, ...path);
}
