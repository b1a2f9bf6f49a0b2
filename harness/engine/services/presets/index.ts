import { postgres } from './postgres.js';
import { redis } from './redis.js';

/** Every preset, under its name. */
export const PRESETS = { postgres, redis };

export type PresetName = keyof typeof PRESETS;
