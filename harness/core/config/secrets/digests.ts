import { shortDigest } from '../../primitives/digest.js';

/** Runs of earlier releases have these in place of a whole value or query, with the digest that their baseline has. */
const MASK_WITH_DIGEST = /^(?:\[masked, digest ([0-9a-f]{8})\]|masked-([0-9a-f]{8}))$/;

/** Only for text that has been masked, since a short secret can be guessed from its digest. */
export function digestOf(text: string): string {
  const [, ofValue, ofQuery] = MASK_WITH_DIGEST.exec(text) ?? [];
  return `digest ${ofValue ?? ofQuery ?? shortDigest(text)}`;
}

/** A setting as a baseline has it, before any digest. */
export const settingText = (value: unknown): string => (Array.isArray(value) ? `[${value.join(', ')}]` : String(value));
