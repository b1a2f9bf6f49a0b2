import { noiseSection } from '../output/terminal/noise.js';
import type { WithNoise } from '../output/text/noise.js';
import type { CommonOptions } from './options.js';
import { print } from './output.js';

/** Follows a command's result under --verbose. The JSON has these facts anyway. */
export function printNoise(runs: readonly WithNoise[], { verbose, json }: CommonOptions): void {
  if (verbose && !json) print(noiseSection(runs));
}
