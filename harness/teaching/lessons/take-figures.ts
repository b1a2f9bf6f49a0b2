import { dequal } from 'dequal';
import { LIMITS } from '../../core/config/limits.js';
import { withYamlValue } from '../../core/config/yaml-edit.js';
import { readYaml } from '../../core/config/yaml-source.js';
import { isMapping, leavesOf, startsWith, valueAt } from '../../core/primitives/key-path.js';
import type { FailedExpectation } from '../../judge/expectations.js';
import { writeFileAtomically } from '../../storage/files/atomic-write.js';
import { fileError, readTextFile } from '../../storage/files/text-file.js';
import type { Miss } from './missed-expectations.js';

/** Rewrites the expectations that were missed, in the experiment's own file, and nothing else there. */
export function takeFigures(miss: Miss): void {
  const file = miss.experiment.file ?? miss.experiment.name;
  const before = readTextFile(file, LIMITS.fileBytes, { keepsBom: true });
  const after = miss.missed.reduce((text, failed) => {
    const [path, value] = newExpectation(failed, miss);
    const edited = withYamlValue(text, file, path, value);
    const others = (yaml: string): unknown =>
      leavesOf(readYaml(yaml, file).value).filter(([at]) => !startsWith(at, path) && !startsWith(path, at));
    if (!dequal(others(edited), others(text)))
      throw fileError(file, `${failed.key} shares its value through an anchor. Write the value out.`);
    return edited;
  }, before);
  writeFileAtomically(file, after);
}

/** A range keeps the bound that held. */
function newExpectation(
  { key, metric }: FailedExpectation,
  { experiment, metrics, findings }: Miss,
): [path: string[], value: unknown] {
  const path = key.split('.');
  const wanted = valueAt(experiment.settings, path);
  if (metric === undefined) {
    const isFound = (code: string): boolean => findings.some((finding) => finding.code === code);
    return [path, (wanted as string[]).filter((code) => isFound(code) === (path.at(-1) === 'present'))];
  }
  const value = metrics[metric] ?? null;
  if (!isMapping(wanted) || value === null) return [path, value];
  return [[...path, Number(value) > Number(wanted.max) ? 'max' : 'min'], value];
}
