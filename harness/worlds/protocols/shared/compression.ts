import { brotliDecompressSync, gunzipSync, inflateSync } from 'node:zlib';

/** A compressed body is held in memory, so that its exchange can end as soon as its last byte has come. */
export const LONGEST_COMPRESSED_BYTES = 256 * 2 ** 20;
const TOO_LONG = `is compressed, and over ${LONGEST_COMPRESSED_BYTES / 2 ** 20} MiB`;
const FIX = 'Have the server send it uncompressed';

const DECOMPRESSORS = new Map<string, (bytes: Buffer, options: { maxOutputLength: number }) => Buffer>([
  ['gzip', gunzipSync],
  ['x-gzip', gunzipSync],
  ['deflate', inflateSync],
  ['br', brotliDecompressSync],
]);

/** The compressions that these header values list, in the order in which they were applied. */
export const compressionsIn = (values: readonly string[]): string[] =>
  values
    .flatMap((value) => value.toLowerCase().split(','))
    .map((name) => name.trim())
    .filter((name) => !['', 'identity', 'chunked'].includes(name));

/** A problem completes "the body …", and ends with its fix. */
export function decompress(bytes: Buffer, compressions: readonly string[]): Buffer | { readonly problem: string } {
  if (bytes.length > LONGEST_COMPRESSED_BYTES) return { problem: `${TOO_LONG}. ${FIX}` };
  let plain = bytes;
  // The response to a HEAD names the compression of a body that it does not have.
  for (const name of bytes.length > 0 ? compressions.toReversed() : []) {
    const decompressor = DECOMPRESSORS.get(name);
    if (!decompressor) return { problem: `is encoded as ${name}, and only gzip, deflate and br can be read. ${FIX}` };
    try {
      plain = decompressor(plain, { maxOutputLength: LONGEST_COMPRESSED_BYTES });
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      return { problem: `${code === 'ERR_BUFFER_TOO_LARGE' ? TOO_LONG : `is not valid ${name} (${message})`}. ${FIX}` };
    }
  }
  return plain;
}
