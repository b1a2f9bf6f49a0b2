import { mapCollectingErrors } from '../../core/primitives/bad-input.js';
import { pluralise } from '../../core/primitives/format.js';
import { noticesOnSettings } from '../../kinds/experiment/notices.js';
import { describeImport } from '../../output/terminal/imported.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { findExperimentFiles } from '../../storage/files/catalog.js';
import { readExperimentFile } from '../../storage/files/read-experiment.js';
import { EXIT } from '../exit-codes.js';
import { nothingFound, readOverrides } from '../experiments.js';
import type { CommonOptions } from '../options.js';
import { print, printJson, warn } from '../output.js';

export async function main(references: string[], options: Pick<CommonOptions, 'set' | 'json'>): Promise<number> {
  const overrides = readOverrides(options);
  const readings = await Promise.allSettled(
    findExperimentFiles(references).map(async (file) => {
      const experiment = readExperimentFile(file, overrides);
      // The drills, and the real world that they need, are as much code again as the rest of this command.
      if (experiment.check) (await import('../../commands/check/plan.js')).validateSection(experiment);
      return experiment;
    }),
  );
  const experiments = mapCollectingErrors(readings, (reading) => {
    if (reading.status === 'rejected') throw reading.reason;
    return reading.value;
  });
  if (experiments.length === 0) return nothingFound(options.json);
  for (const experiment of experiments)
    for (const notice of noticesOnSettings(experiment)) warn(`notice: ${sanitise(experiment.name)}: ${notice}.`);
  if (options.json)
    printJson({
      verdict: 'pass',
      runs: [],
      experiments: experiments.map(({ name, imported }) => ({ name, imported })),
    });
  else {
    for (const { name, imported } of experiments)
      if (imported) print(`${sanitise(name)}\n${describeImport(imported)}\n`);
    print(`${pluralise(experiments.length, 'experiment is', 'experiments are')} valid.`);
  }
  return EXIT.pass;
}
