import { describeNoise, type WithNoise } from '../text/noise.js';
import { titleOf } from '../text/suite-summary.js';
import { sanitise } from '../timeline/sanitise.js';
import { colour, paragraph } from './style.js';

/** What --verbose adds after a command's result: a paragraph for each real run. */
export function noiseSection(runs: readonly WithNoise[]): string {
  const lines = runs.flatMap((run) => {
    const text = describeNoise(run).join(' ');
    return text === '' ? [] : [paragraph(sanitise(titleOf(run)), 4), paragraph(colour.dim(sanitise(text)), 6)];
  });
  return lines.length > 0
    ? `  Load on the machine:\n${lines.join('\n')}\n`
    : '  No real run was made, so the load on the machine had no effect.\n';
}
