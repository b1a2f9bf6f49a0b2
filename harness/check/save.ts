import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Document, isScalar, visit } from 'yaml';
import { BadInputError } from '../primitives/bad-input.js';
import type { DrillSettings } from './target.js';

const fileFor = (dir: string, name: string): string => join(dir, `${name}.yaml`);

/** Done before any drill runs, so that the user does not wait only to be refused. */
export function prepareToSave(dir: string, names: readonly string[]): void {
  const inputError = (message: string): BadInputError => new BadInputError({ place: { source: '--save' }, message });
  const taken = names.map((name) => fileFor(dir, name)).find(existsSync);
  if (taken) throw inputError(`${taken} already exists, and may hold your edits. Delete it, or name another folder.`);
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw inputError(`${dir} cannot be made (${(error as NodeJS.ErrnoException).code}). Name another folder.`);
  }
}

export function save(dir: string, { name, settings }: DrillSettings): void {
  const document = new Document({
    ...settings,
    worker: { ...settings.worker, cwd: relative(dir, String(settings.worker.cwd ?? '.')) || '.' },
  });
  for (const path of [
    ['supervisor', 'from'],
    ['supervisor', 'from', 'file'],
  ]) {
    const file = document.getIn(path);
    if (typeof file === 'string') document.setIn(path, relative(dir, file));
  }
  // Lists and small mappings of plain values read best on one line.
  visit(document, {
    Seq: (_, list) => {
      list.flow = list.items.every(isScalar);
    },
    Map: (_, mapping) => {
      mapping.flow = mapping.items.length <= 3 && mapping.items.every(({ value }) => isScalar(value));
    },
  });
  writeFileSync(fileFor(dir, name), document.toString({ lineWidth: 120 }), { flag: 'wx' });
}
