/**
 * A baseline may have a setting in another form than a run does now, because the environment knew other secrets.
 * That must neither make the baseline stale nor bring a secret into a run's folder.
 */

import { dequal } from 'dequal';
import { maskedSettings, SETTING_MASK } from '../../core/config/secrets/settings.js';
import type { WorldName } from '../../core/history/events.js';
import type { JudgedExperiment } from '../judged-experiment.js';
import type { Baseline } from './baseline.js';
import { nonDefaultSettings, withMaskedTexts } from './non-default-settings.js';

type Settings = Readonly<Record<string, string>>;

/** The baseline, with each setting that is the experiment's own written as `accept` would now write it. */
export const inCurrentForm = (baseline: Baseline, experiment: JudgedExperiment): Baseline =>
  inFormOf(baseline, experiment, experiment);

/** The same, as the stored experiment has it, so that the run can be judged again. */
export const inStoredForm = (baseline: Baseline, experiment: JudgedExperiment): Baseline =>
  inFormOf(baseline, experiment, { ...experiment, settings: maskedSettings(experiment.settings, experiment.secrets) });

function inFormOf(baseline: Baseline, experiment: JudgedExperiment, target: JudgedExperiment): Baseline {
  const { settings, secrets } = experiment;
  const hasSecrets = !dequal(maskedSettings(settings, secrets), settings);
  const rewritten = (accepted: Settings, world: WorldName): Settings => {
    if (!hasSecrets && !JSON.stringify(accepted).includes(SETTING_MASK)) return withMaskedTexts(accepted, secrets);
    const [current, wanted] = [nonDefaultSettings(experiment, world), nonDefaultSettings(target, world)];
    const entries = Object.entries(withMaskedTexts(accepted, secrets)).map(([key, text]) => [
      key,
      (standsFor(text, current[key]) ? wanted[key] : undefined) ?? text,
    ]);
    return Object.fromEntries(entries);
  };
  const { real, simulated } = baseline;
  return {
    ...baseline,
    real: real && { ...real, settings: rewritten(real.settings, 'real') },
    simulated: simulated && { ...simulated, settings: rewritten(simulated.settings, 'simulated') },
  };
}

function standsFor(masked = '', clear = ''): boolean {
  const pieces = masked.split(SETTING_MASK).map((piece) => piece.replace(/[^\w\s]/g, '\\$&'));
  return pieces.length === 1 ? masked === clear : new RegExp(`^${pieces.join('.+')}$`, 's').test(clear);
}
