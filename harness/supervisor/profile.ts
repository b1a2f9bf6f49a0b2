/** A platform's defaults, in the keys of `supervisor`. docs/platforms.md gives their sources, and what is not imitated. */
import * as profiles from './profiles/index.js';
import type { Profile } from './profiles/shared/profile.js';

export type ProfileName = keyof typeof profiles;

export const PROFILES: Readonly<Record<ProfileName, Profile>> = profiles;
export const PROFILE_NAMES = Object.keys(profiles) as ProfileName[];
