import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';

/** The first 8 hexadecimal digits of the text's SHA-256. */
export const shortDigest = (text: string): string => bytesToHex(sha256(text)).slice(0, 8);
