/** Carries a preset's empty data from one run to the next. It is held in memory, so that no file outlives a run. */

import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import type { WorldSpec } from '../../core/world/spec.js';
import { presetsOfRun } from './launch.js';

/** Each takes tens of megabytes. */
const MOST_SEEDS = 3;

const kept = new Map<string, Buffer>();

function seedsOf(spec: WorldSpec, scratchDir: string): { readonly key: string; readonly file: string }[] {
  return presetsOfRun(spec, scratchDir).flatMap(({ preset, instance }) =>
    preset.seedKey ? [{ key: preset.seedKey(instance), file: instance.seedFile }] : [],
  );
}

export async function writeSeeds(spec: WorldSpec, scratchDir: string): Promise<void> {
  for (const { key, file } of seedsOf(spec, scratchDir)) {
    const seed = kept.get(key);
    if (seed) await writeFile(file, seed);
  }
}

export async function keepSeeds(spec: WorldSpec, scratchDir: string): Promise<void> {
  for (const { key, file } of seedsOf(spec, scratchDir))
    if (!kept.has(key) && existsSync(file)) kept.set(key, await readFile(file));
  for (const key of [...kept.keys()].slice(0, -MOST_SEEDS)) kept.delete(key);
}
