import type { JobsDrill } from '../build-drill.js';
import { control } from './control.js';
import { crashMidItem } from './crash-mid-item.js';
import { failWhileStopping } from './fail-while-stopping.js';
import { freezeMidItem } from './freeze-mid-item.js';
import { serviceLate } from './service-late.js';
import { serviceRestart } from './service-restart.js';
import { serviceStall } from './service-stall.js';
import { stopAtFetch } from './stop-at-fetch.js';
import { stopMidItem } from './stop-mid-item.js';

/** In the order in which they run. The freeze is timed from what the crash shows. */
export const JOBS_DRILLS: readonly [JobsDrill, ...JobsDrill[]] = [
  control,
  stopMidItem,
  stopAtFetch,
  failWhileStopping,
  serviceLate,
  serviceRestart,
  serviceStall,
  crashMidItem,
  freezeMidItem,
];
