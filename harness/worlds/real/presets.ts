/** Applies a service's preset to this machine and this run. */

import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Service, WorldSpec } from '../../core/world/spec.js';
import { launchersIn } from '../../engine/launchers/program.js';
import { PRESETS, type PresetName } from '../../engine/services/presets/index.js';
import type { Preset, PresetSettings } from '../../engine/services/presets/shared/preset.js';
import { resolveSecret } from '../os/environment.js';
import { isFolder } from '../os/files.js';
import { findProgram } from '../os/programs.js';

export const presetOf = ({ preset }: Service): Preset | undefined => preset && PRESETS[preset.name as PresetName];

/** Undefined if the service has a command or an image of its own. */
export const startingPreset = (service: Service): Preset | undefined =>
  launchersIn(service.program).length === 0 ? presetOf(service) : undefined;

export function presetSettings({ worker }: WorldSpec, { preset, env }: Service): PresetSettings {
  return {
    args: preset?.args ?? [],
    variable(name) {
      const value = env[name] ?? worker.env[name];
      return value && resolveSecret(value);
    },
  };
}

/** On PATH, or else the newest version that the system's packages have installed. */
export function findPresetProgram(
  { program, versionsIn }: Preset,
  cwd: string,
  searchPath: string,
): string | undefined {
  const installed = versionsIn && isFolder(versionsIn) ? binFoldersIn(versionsIn) : [];
  return findProgram(program, cwd, [searchPath, ...installed].join(delimiter));
}

const binFoldersIn = (folder: string): string[] =>
  readdirSync(folder)
    .sort((a, b) => Number.parseFloat(b) - Number.parseFloat(a))
    .map((version) => join(folder, version, 'bin'));
