import { fileURLToPath } from 'node:url';

/** A file or folder that the package ships. This module runs from dist/harness/experiment/. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}
