import type { Overall } from '../../judge/overall.js';
import type { ReasonCode } from '../../judge/reason-codes.js';
import type { RunResult } from '../../kinds/experiment/result.js';
/** Upgrades what an earlier release stored to today's format, as it is read. */

import type { WorldName } from '../../core/history/events.js';
import { BASELINE_VERSION, type Baseline } from '../../judge/baseline/baseline.js';
import { nonDefaultSettings, withDigestedQueries } from '../../judge/baseline/non-default-settings.js';
import type { JudgedExperiment } from '../../judge/checks.js';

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

export function migrateBaseline(baseline: Baseline, experiment: JudgedExperiment): Baseline {
  if (baseline.version === BASELINE_VERSION) return baseline;
  const upgraded = <Section extends { settings: Settings }>(world: WorldName, section: Section): Section => ({
    ...section,
    settings: withProfileGains(withDigestedQueries(section.settings), nonDefaultSettings(experiment, world)),
  });
  const { real, simulated } = baseline;
  return {
    version: BASELINE_VERSION,
    ...(real && { real: upgraded('real', real) }),
    ...(simulated && { simulated: upgraded('simulated', simulated) }),
  };
}

/** Settings that have any of the gains as the profile gives it were written with all of them, and are left alone. */
function withProfileGains(stored: Settings, now: Settings): Settings {
  const gains = Object.entries(GAINED_BY_PROFILE[stored['supervisor.profile'] ?? ''] ?? {});
  if (gains.some(([key, value]) => stored[key] === value)) return stored;
  return { ...Object.fromEntries(gains.filter(([key, value]) => now[key] === value)), ...stored };
}

/** Version 1 kept no record of earlier attempts, so the verdict that rested on them is taken as it was stored. */
export function migrateResult(run: RunResult): Overall & { readonly settled?: Overall } {
  const { verdict, reason, retried, superseded, hunt } = run;
  // The first release stored no code. The rest are worked out again from the history.
  const reasonCode = verdict === 'pass' ? undefined : (run.reasonCode ?? guessedCode(run));
  const overall = { verdict, reason: verdict === 'pass' ? undefined : reason, reasonCode };
  return (retried && !superseded) || hunt ? { ...overall, settled: overall } : overall;
}

function guessedCode({ verdict, world, ending, missed }: RunResult): ReasonCode {
  if (verdict === 'skipped') return world === 'real' ? 'missing-program' : 'not-simulated';
  if (verdict === 'error') return ending === 'bad-input' ? ending : 'harness-error';
  if (verdict === 'fail') return missed.length > 0 ? 'expectation-missed' : 'regression';
  return 'disturbed';
}
