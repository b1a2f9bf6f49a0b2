import { shortDigest } from '../../primitives/digest.js';

/** Only for text that has been masked, since a short secret can be guessed from its digest. */
export const digestOf = (text: string): string => `digest ${shortDigest(text)}`;

const DIGEST = /\(digest ([\da-f]{8})\)|\bdigest ([\da-f]{8})\b/g;

export const hasDigest = (text: string): boolean => text.search(DIGEST) >= 0;

/** For a reader, who needs only to see that a value is hidden, and whether two are the same. */
export const withDigestsNamed = (text: string): string => text.replace(DIGEST, '[hidden #$1$2]');

/** A setting as a baseline has it, before any digest. */
export const settingText = (value: unknown): string => (Array.isArray(value) ? `[${value.join(', ')}]` : String(value));
