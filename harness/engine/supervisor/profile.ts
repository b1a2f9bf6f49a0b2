/** A profile is a platform's defaults for the `supervisor` keys. docs/platforms.md gives the sources. */
import * as profiles from './profiles/index.js';
import type { Profile } from './profiles/shared/profile.js';

export type ProfileName = keyof typeof profiles;

export const PROFILES: Readonly<Record<ProfileName, Profile>> = profiles;
export const PROFILE_NAMES = Object.keys(profiles) as ProfileName[];
