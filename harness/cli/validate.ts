import { counted } from '../judge/wording.js';
import { EXIT } from './exit-codes.js';
import { nothingFound, readExperiments } from './experiments.js';
import type { CommonOptions } from './options.js';
import { print, printJson } from './output.js';

export function main(references: string[], options: Pick<CommonOptions, 'set' | 'json'>): number {
  const experiments = readExperiments(references, options.set);
  if (experiments.length === 0) return nothingFound(options.json);
  if (options.json) printJson({ verdict: 'pass', runs: [], experiments: experiments.map(({ name }) => ({ name })) });
  else print(`${counted(experiments.length, 'experiment is', 'experiments are')} valid.`);
  return EXIT.pass;
}
