import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** The first 8 KiB, without reading the rest. */
export function startOf(file: string): Buffer {
  const start = Buffer.alloc(8192);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, start);
    return start;
  } finally {
    closeSync(descriptor);
  }
}
