import { dirname, relative } from 'node:path';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { formatList } from '../../core/primitives/format.js';
import type { Language } from '../../core/primitives/label.js';
import { suggest } from '../../core/primitives/suggest.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { writeFileAtomically } from '../../storage/files/atomic-write.js';
import { findExperimentFiles, nameOf } from '../../storage/files/catalog.js';
import { displayPath } from '../../storage/files/text-file.js';
import { pageFrom, type Recipe } from '../../teaching/playground/recipe.node.js';
import { EXIT } from '../exit-codes.js';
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
  const recipe: Recipe = {
    experiments: files.map((file) => ({
      name: nameOf(file),
      file: references.includes(nameOf(file)) ? undefined : relative(dirname(options.out), file),
      variations: variations.flatMap(({ name = nameOf(file), variation }) => (name === nameOf(file) ? variation : [])),
    })),
    set: [...(options.set ?? [])],
    profile: options.profile,
    predict: options.predict,
    language: options.locale,
  };
  const { html, experiments } = await pageFrom(recipe, options.out, (name) => files[names.indexOf(name)] ?? name);
  checkWritable([['out', options.out]]);
  writeFileAtomically(options.out, html);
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
