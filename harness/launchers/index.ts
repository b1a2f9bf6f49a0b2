import { command } from './command.js';
import { fixture } from './fixture/launcher.js';

/** Every launcher, under its key. */
export const LAUNCHERS = { fixture, command };
