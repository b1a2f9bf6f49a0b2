import { readFileSync } from 'node:fs';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { inLanguage } from '../../core/primitives/label.js';
import { shown } from '../../kinds/experiment/shown.js';
import { blocks, colour, hanging } from '../../output/terminal/style.js';
import { sanitise } from '../../output/timeline/sanitise.js';
import { findExperimentFiles, isShipped, nameOf, SHIPPED_DIR, yamlFilesUnder } from '../../storage/files/catalog.js';
import { readExperimentFile } from '../../storage/files/read-experiment.js';
import { displayPath } from '../../storage/files/text-file.js';
import { EXIT } from '../exit-codes.js';
import { print, printJson } from '../output.js';

interface Entry {
  readonly name: string;
  readonly file: string;
  readonly shipped: boolean;
  readonly valid: boolean;
  readonly description?: string;
}

export function main(references: string[], options: { readonly json?: boolean }): number {
  const named = findExperimentFiles(references);
  const shadowed = new Set(named.map(nameOf));
  const shipped =
    references.length > 0 ? [] : yamlFilesUnder(SHIPPED_DIR).filter((file) => !shadowed.has(nameOf(file)));
  const entries = [...named.map(entryFor), ...shipped.map(shippedEntryFor)];

  const own = entries.filter((entry) => !entry.shipped);
  const ofPackage = entries.filter((entry) => entry.shipped);
  if (options.json) printJson({ experiments: entries });
  else print(blocks(group('Yours', own), group('Shipped with exitdrill', ofPackage)));
  return EXIT.pass;
}

function entryFor(file: string): Entry {
  const entry = { name: nameOf(file), file: displayPath(file), shipped: isShipped(file) };
  try {
    return { ...entry, valid: true, description: inLanguage(shown(readExperimentFile(file)).settings.description) };
  } catch (error) {
    if (error instanceof BadInputError) return { ...entry, valid: false };
    throw error;
  }
}

/** Shipped experiments are valid and have their English description on one line, so they need no parsing. */
function shippedEntryFor(file: string): Entry {
  const description = /^description:(?:\n +en:)? (.*)/m.exec(readFileSync(file, 'utf8'))?.[1];
  return { name: nameOf(file), file: displayPath(file), shipped: true, valid: true, description };
}

function group(heading: string, entries: readonly Entry[]): string[] {
  const nameWidth = Math.max(...entries.map(({ name }) => name.length));
  const lines = entries.map(({ name, valid, description = '' }) => {
    const text = valid ? sanitise(description) : colour.red('Invalid: `exitdrill validate` says why.');
    return hanging(colour.bold(sanitise(name).padEnd(nameWidth)), text);
  });
  return lines.length > 0 ? [colour.dim(heading), ...lines] : [];
}
