import type { JobsDrill } from '../build-drill.js';
import { control } from './control.js';
import { stopMidItem } from './stop-mid-item.js';

/** In the order in which they run. Those that kill come last, so that what a kill leaves behind spoils no other. */
export const JOBS_DRILLS: readonly [JobsDrill, ...JobsDrill[]] = [control, stopMidItem];
