/** Upgrades a baseline of version 1, whose settings were written in other forms, so that it does not go stale. */

import { digestOf } from '../../../core/config/secrets/digests.js';
import type { WorldName } from '../../../core/history/events.js';
import { BASELINE_VERSION, type Baseline } from '../../../judge/baseline/baseline.js';
import { nonDefaultSettings, ofWorldOnly, withDigestedQueries } from '../../../judge/baseline/non-default-settings.js';
import type { JudgedExperiment } from '../../../judge/judged-experiment.js';
import { withoutDefaults } from '../../../judge/without-defaults.js';

type Settings = Record<string, string>;

const PSS = { 'supervisor.memory.source': 'pss' };

/** What each profile gained between the two releases that wrote version 1. */
const GAINED_BY_PROFILE: Readonly<Record<string, Settings>> = {
  kubernetes: {
    ...PSS,
    'supervisor.liveness.begins': 'started',
    'supervisor.deploy.surge': '25%',
    'supervisor.deploy.unavailable': '25%',
  },
  docker: PSS,
  systemd: { ...PSS, 'supervisor.stop.preStopCut': 'true' },
};

/** A stored experiment had these in place of a whole value or query, with the digest that its baseline has. */
const MASK_WITH_DIGEST = /\[masked, digest ([0-9a-f]{8})\]|masked-([0-9a-f]{8})/g;

export function migrateBaseline(baseline: Baseline, experiment: JudgedExperiment): Baseline {
  if (baseline.version === BASELINE_VERSION) return baseline;
  const upgraded = <Section extends { settings: Settings }>(world: WorldName, section: Section): Section => {
    const [then, now] = [settingsWithSecrets(experiment, world), nonDefaultSettings(experiment, world)];
    const entries = Object.entries(withDigestedQueries(section.settings)).map(([key, text]) => [
      key,
      (text === then[key] ? now[key] : undefined) ?? text,
    ]);
    return { ...section, settings: withProfileGains(Object.fromEntries(entries), now) };
  };
  const { real, simulated } = baseline;
  return {
    version: BASELINE_VERSION,
    ...(real && { real: upgraded('real', real) }),
    ...(simulated && { simulated: upgraded('simulated', simulated) }),
  };
}

/** The experiment's settings as version 1 wrote them: a digest was made of the value with its secrets. */
function settingsWithSecrets(experiment: JudgedExperiment, world: WorldName): Settings {
  let text = JSON.stringify(ofWorldOnly(withoutDefaults(experiment), world));
  for (const [mask, ofValue, ofQuery] of JSON.stringify(experiment.settings).matchAll(MASK_WITH_DIGEST))
    text = text.replaceAll(digestOf(mask), `digest ${ofValue ?? ofQuery}`);
  return JSON.parse(text);
}

/** Settings that have any of the gains as the profile gives it were written with all of them, and are left alone. */
function withProfileGains(stored: Settings, now: Settings): Settings {
  const gains = Object.entries(GAINED_BY_PROFILE[stored['supervisor.profile'] ?? ''] ?? {});
  if (gains.some(([key, value]) => stored[key] === value)) return stored;
  return { ...Object.fromEntries(gains.filter(([key, value]) => now[key] === value)), ...stored };
}
