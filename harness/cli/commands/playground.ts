import { BadInputError } from '../../core/primitives/bad-input.js';
import { formatList } from '../../core/primitives/format.js';
import type { Language } from '../../core/primitives/label.js';
import { suggest } from '../../core/primitives/suggest.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { writeFileAtomically } from '../../storage/files/atomic-write.js';
import { findExperimentFiles, nameOf } from '../../storage/files/catalog.js';
import { readExperimentFile } from '../../storage/files/read-experiment.js';
import { displayPath } from '../../storage/files/text-file.js';
import { playgroundPage } from '../../teaching/playground/page.node.js';
import type { PlayedExperiment } from '../../teaching/playground/playground.js';
import { prepareExperiment } from '../../teaching/playground/prepare.js';
import { NotSimulatedError } from '../../worlds/simulated/unsupported.js';
import { EXIT } from '../exit-codes.js';
import { readOverrides } from '../experiments.js';
import type { CommonOptions } from '../options.js';
import { print } from '../output.js';
import { checkWritable } from '../output-files.js';

interface Options extends Pick<CommonOptions, 'set' | 'profile'> {
  readonly vary?: readonly string[];
  readonly predict?: string | true;
  readonly locale: Language;
  readonly out: string;
}

export async function main(references: string[], options: Options): Promise<number> {
  const files = findExperimentFiles(references);
  const names = files.map(nameOf);
  const variations = (options.vary ?? []).map((text) => readVariation(text, names));
  const fixed = readOverrides(options);
  const experiments: PlayedExperiment[] = [];
  for (const file of files) {
    const prepared = await prepareExperiment({
      read: (overrides) => readExperimentFile(file, [...fixed, ...overrides]),
      variations: variations.flatMap(({ name = nameOf(file), variation }) => (name === nameOf(file) ? variation : [])),
      predicted: options.predict === true ? undefined : options.predict,
    }).catch(explainNotSimulated);
    experiments.push(prepared);
  }
  checkWritable([['out', options.out]]);
  writeFileAtomically(
    options.out,
    playgroundPage({ language: options.locale, predict: options.predict !== undefined, experiments }),
  );
  for (const { name, controls } of experiments)
    print(sanitise(`${name}: ${formatList(controls.map(({ key }) => key))}`));
  print(`Wrote ${sanitise(displayPath(options.out))}`);
  return EXIT.pass;
}

/** With no `NAME:` in front, a variation is for every experiment. */
function readVariation(text: string, names: readonly string[]): { readonly name?: string; readonly variation: string } {
  const [, name, variation = text] = /^([^=:]+):(.*)$/s.exec(text) ?? [];
  if (name !== undefined && !names.includes(name))
    throw new BadInputError({
      place: { source: `--vary ${text}` },
      message: `"${name}" is not one of the page's experiments. ${suggest(name, names)}`,
    });
  return { name, variation };
}

function explainNotSimulated(error: unknown): never {
  if (!(error instanceof NotSimulatedError)) throw error;
  const fix = 'A playground runs the simulator, so use worker.fixture or a model.';
  throw new BadInputError(
    error.problems.map((problem) => ({ ...problem, message: problem.message.replace('Leave out --sim.', fix) })),
  );
}
