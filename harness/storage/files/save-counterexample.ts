import { dirname, resolve } from 'node:path';
import type { Override } from '../../core/config/overrides.js';
import { Referrer } from '../../core/config/secrets/references.js';
import { hasMask } from '../../core/config/secrets/settings.js';
import { type KeyPath, pathOfKey, valueAt } from '../../core/primitives/key-path.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { Counterexample } from '../../kinds/experiment/hunt-summary.js';
import { merged, readWithIncludes } from './includes.js';
import { isStored } from './stored-experiment.js';
import { writeExperimentFile } from './write-experiment.js';

/**
 * Writes a counterexample as an experiment that includes the hunted one, so that fixing a setting there fixes it too.
 * `failing` is the experiment of the counterexample's run, and `overrides` are those of the command line.
 */
export function saveCounterexample(
  file: string,
  hunted: string,
  failing: Experiment,
  found: Counterexample,
  overrides: readonly Override[],
): void {
  const { name, dir } = failing;
  const settings = merged(
    { worker: { cwd: '.' } },
    new Referrer(process.env).withReferences(failing.settings, failing.secrets),
  );
  const included = readWithIncludes(hunted);
  // An included file's paths start from the folder of the file that includes it, unless it is a stored run's.
  const paths = [
    ...(valueAt(settings, ['worker', 'fixture']) ? [] : [['worker', 'cwd']]),
    ...(failing.imported ? [['supervisor', 'from']] : []),
  ];
  const changed = [
    ...overrides.map(({ path }) => path),
    ...Object.keys(found.settings).map((key) => pathOfKey(key)),
    ...(resolve(dirname(file)) === dir || isStored(included) ? [] : paths),
  ];
  const top = { description: `Found by a hunt in ${name}. It fails until the service is fixed.`, include: hunted };
  const own = changed
    .map(upToFirstList)
    .reduce<unknown>((all, path) => merged(all, nested(path, valueAt(settings, path) ?? null)), top);
  const hasSimExpect = valueAt(included.value, ['sim', 'expect']) !== undefined;
  const cleared = merged(own, hasSimExpect ? { sim: { expect: null } } : {}) as object;
  // The summary has a fault's secrets masked, and the file must run.
  const faults = found.faults.map((fault, index) =>
    hasMask(JSON.stringify(fault)) ? valueAt(settings, ['faults', index]) : fault,
  );
  writeExperimentFile(file, { ...cleared, faults, expect: found.expect }, dir);
}

/** A list replaces the included one whole. */
function upToFirstList(path: KeyPath): KeyPath {
  const index = path.findIndex((step) => typeof step === 'number');
  return index < 0 ? path : path.slice(0, index);
}

const nested = (path: KeyPath, value: unknown): unknown =>
  path.reduceRight((inner, step) => ({ [step]: inner }), value);
