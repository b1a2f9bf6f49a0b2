import { secretsOfEnvironment } from '../../core/config/secrets/references.js';
import type { YamlSource } from '../../core/config/yaml-source.js';
import type { SourceLocation } from '../../core/primitives/bad-input.js';
import { type KeyPath, valueAt } from '../../core/primitives/key-path.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { experimentFrom } from '../../kinds/experiment/parse.js';
import { optionSetting } from '../../kinds/shared/check-options.js';
import { applyPlatform } from '../../storage/files/apply-platform.js';
import type { Section } from './check-target.js';

/** A drill in the keys of an experiment file. */
export interface DrillSettings {
  readonly name: string;
  readonly settings: Section & { readonly worker: Section };
  /** The experiment of --experiment. */
  readonly base?: Pick<YamlSource, 'placeOf'> & { readonly secrets: readonly string[] };
}

export const formatMs = (amount: number): string => `${Math.max(0, Math.round(amount))}ms`;

/** Through the one schema, with each problem blamed on the option that it came from. */
export function asExperiment({ name, settings, base }: DrillSettings): Experiment {
  const optionFor = (path: KeyPath): string => {
    const stream = path[0] === 'load' && path.at(-1) === 'path' && valueAt(settings, [...path.slice(0, -1), 'stream']);
    if (stream) return stream === 'websocket' ? '--upgrade' : '--stream';
    if (path[0] === 'load' && path.at(-1) === 'duration' && valueAt(settings, [...path.slice(0, -1), 'clients']))
      return '--soak';
    const key = path.filter((step) => typeof step === 'string').join('.');
    return optionSetting(key)?.flag || 'check';
  };
  const placeOf = (path: KeyPath): SourceLocation =>
    base && optionFor(path) === 'check' ? base.placeOf(path) : { source: optionFor(path), standsForKey: true };
  const known = [...(base?.secrets ?? []), ...secretsOfEnvironment(process.env, settings)];
  const { source, imported, secrets } = applyPlatform({ value: settings, placeOf }, process.cwd(), known);
  return { ...experimentFrom(source, name, process.cwd(), secrets), imported };
}
