/**
 * What replaces a secret in stored settings. A mask holds the digest of the whole value that it stands in, as a baseline
 * does, so a stored run still matches its baseline.
 */
import { shortDigest } from '../../primitives/digest.js';

const MASK = /\[masked, digest ([0-9a-f]{8})\]|masked-([0-9a-f]{8})/;

/** The same for a value and for its masked form. */
export function digestOf(text: string): string {
  const [, ofValue, ofPath] = MASK.exec(text) ?? [];
  return `digest ${ofValue ?? ofPath ?? shortDigest(text)}`;
}

export const maskIn = (value: string): string => `[masked, ${digestOf(value)}]`;

/** Has no space, so that a path with this mask is still valid. */
export const maskInPath = (value: string): string => digestOf(value).replace('digest ', 'masked-');

export const hasMask = (text: string): boolean => MASK.test(text);

/** A setting as a baseline has it, before any digest. */
export const settingText = (value: unknown): string => (Array.isArray(value) ? `[${value.join(', ')}]` : String(value));
