/** An experiment without its secrets. Only the run itself gets them; what is judged, stored or printed comes from here. */

import { dequal } from 'dequal';
import { maskedSettings } from '../../core/config/secrets/settings.js';
import { memoise } from '../../core/primitives/memoise.js';
import type { Experiment } from './experiment.js';

type Shown = Pick<Experiment, 'settings' | 'plan'>;

/** Kept by plan, which the copies of an experiment share. */
const shownOfPlan = memoise((plan: object, { settings, definition, secrets }: Experiment) => {
  const masked = maskedSettings(settings, secrets);
  return dequal(masked, settings) ? { settings, plan } : { settings: masked, plan: definition.plan(masked) };
});

export const shown = (experiment: Experiment): Shown => shownOfPlan(experiment.plan, experiment) as Shown;
