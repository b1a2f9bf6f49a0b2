import { join } from 'node:path';
import { Referrer } from '../../core/config/secrets/references.js';
import { prepareToSave, writeExperimentFile } from '../../storage/files/write-experiment.js';
import { asExperiment, type DrillSettings } from './drill-settings.js';

const fileFor = (dir: string, name: string): string => join(dir, `${name}.yaml`);

export const prepareToSaveDrills = (dir: string, names: readonly string[]): void =>
  prepareToSave(names.map((name) => fileFor(dir, name)));

export function saveDrills(dir: string, drills: readonly DrillSettings[]): void {
  const referrer = new Referrer(process.env);
  // One drill may name a secret that another only contains.
  const secrets = drills.flatMap((drill) => asExperiment(drill).secrets);
  for (const { name, settings } of drills) {
    const withCwd = { ...settings, worker: { ...settings.worker, cwd: settings.worker.cwd ?? '.' } };
    writeExperimentFile(fileFor(dir, name), referrer.withReferences(withCwd, secrets));
  }
}
