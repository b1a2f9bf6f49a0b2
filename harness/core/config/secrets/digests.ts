import { shortDigest } from '../../primitives/digest.js';

/** Only for text that has been masked, since a short secret can be guessed from its digest. */
export const digestOf = (text: string): string => `digest ${shortDigest(text)}`;

/** A setting as a baseline has it, before any digest. */
export const settingText = (value: unknown): string => (Array.isArray(value) ? `[${value.join(', ')}]` : String(value));
