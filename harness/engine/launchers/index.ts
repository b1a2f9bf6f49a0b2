import { command } from './command.js';
import { fixture } from './fixture/launcher.js';
import { image } from './image.js';

/** Every launcher, under its key. */
export const LAUNCHERS = { fixture, command, image };
