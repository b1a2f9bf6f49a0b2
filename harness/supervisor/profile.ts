/** A platform's defaults, in the keys of `supervisor`. docs/platforms.md gives their sources, and what is not imitated. */
import * as profiles from './profiles/index.js';

type Section = Readonly<Record<string, unknown>>;

export interface Profile {
  readonly restart: Section;
  readonly stop: Section;
  readonly survivors: 'leave' | 'kill';
  /** These two are opt-in everywhere, so they apply only where the experiment has such a section. */
  readonly liveness?: Section;
  readonly memory?: Section;
}

export type ProfileName = keyof typeof profiles;

export const PROFILES: Readonly<Record<ProfileName, Profile>> = profiles;
export const PROFILE_NAMES = Object.keys(profiles) as ProfileName[];
