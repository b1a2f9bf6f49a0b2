/** Experiments that take their settings from a platform's file. */
import { join } from 'node:path';
import { readExperimentFile } from '#harness/storage/files/read-experiment';
import { project } from './cli.js';
import { playExperiment } from './experiment.js';

const COMMAND = { worker: { command: ['serve'] }, load: { burst: 1 } };

/** Reads an experiment that imports the first of `files`. */
export function importing(t, files, { service, runHooks, ...settings } = {}) {
  const [name] = Object.keys(files);
  const supervisor = { from: { file: `../${name}`, service, runHooks }, ...settings.supervisor };
  const dir = project(t, { ...COMMAND, ...settings, supervisor }, files);
  return readExperimentFile(join(dir, 'experiments/x.yaml'));
}

export const simulateFrom = (t, files, settings) => playExperiment(importing(t, files, settings), 'simulated');

/** A manifest with one container. */
export function deployment(container = {}, spec = {}, more = '') {
  const template = { spec: { containers: [{ name: 'app', ...container }] } };
  const manifest = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'shop' },
    spec: { template, ...spec },
  };
  return { 'd.yaml': `${JSON.stringify(manifest)}\n${more}` };
}

/** What was ignored, as one text. */
export const ignoredBy = ({ imported }) => imported.ignored.map(({ from, why }) => `${from} (${why})`).join('\n');
