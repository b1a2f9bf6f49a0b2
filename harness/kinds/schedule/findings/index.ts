import { clockChange } from './clock-change.js';
import { offTarget } from './off-target.js';
import { runsMissed } from './runs-missed.js';

export const SCHEDULE_RULES = { 'off-target': offTarget, 'clock-change': clockChange, 'runs-missed': runsMissed };
