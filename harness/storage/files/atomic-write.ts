import { statSync, writeFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { displayPath } from './text-file.js';

/** Even after a crash, the file holds either all of its old text or all of the new. */
export function writeFileAtomically(file: string, text: string | Uint8Array, { fsync = true } = {}): void {
  try {
    // A device such as /dev/stdout must not be replaced.
    if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(file, text);
    // The library ignores a short write to a full disk, so write the temporary file here.
    else writeFileAtomic.sync(file, '', { fsync, tmpfileCreated: (temporary) => writeFileSync(temporary, text) });
  } catch (error) {
    throw Object.assign(error as Error, {
      message: `${displayPath(file)} could not be written (${(error as Error).message})`,
    });
  }
}
