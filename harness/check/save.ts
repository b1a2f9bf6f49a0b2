import { join } from 'node:path';
import { prepareToSave, writeExperimentFile } from '../files/write-experiment.js';
import type { DrillSettings } from './target.js';

const fileFor = (dir: string, name: string): string => join(dir, `${name}.yaml`);

export const prepareToSaveDrills = (dir: string, names: readonly string[]): void =>
  prepareToSave(names.map((name) => fileFor(dir, name)));

export function save(dir: string, { name, settings }: DrillSettings): void {
  writeExperimentFile(fileFor(dir, name), {
    ...settings,
    worker: { ...settings.worker, cwd: settings.worker.cwd ?? '.' },
  });
}
