/** An experiment without its secrets. Only the run itself gets them; what is judged, stored or printed comes from here. */

import { dequal } from 'dequal';
import { maskedSettings } from '../../core/config/secrets/settings.js';
import type { Experiment } from './experiment.js';

type Shown = Pick<Experiment, 'settings' | 'plan'>;

const cache = new WeakMap<object, Shown>();

export function shown({ settings, plan, definition, secrets }: Experiment): Shown {
  const cached = cache.get(plan);
  if (cached) return cached;
  const masked = maskedSettings(settings, secrets);
  const made = (
    dequal(masked, settings) ? { settings, plan } : { settings: masked, plan: definition.plan(masked) }
  ) as Shown;
  cache.set(plan, made);
  return made;
}
