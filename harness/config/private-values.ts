/** What stands in stored files for a value that may be a credential. */
import { shortDigest } from '../primitives/digest.js';

const MASK = /^\[masked, (digest [0-9a-f]{8})\]$/;

/** A masked value gives the digest of the original, so a stored run still matches its baseline. */
export function digestOf(text: string): string {
  return MASK.exec(text)?.[1] ?? `digest ${shortDigest(text)}`;
}

export const masked = (text: string): string => `[masked, ${digestOf(text)}]`;
