import type { Drill, FollowUp } from '../../drill.js';
import type { DrillSpec } from './build-drill.js';
import type { ServerTarget } from './server-target.js';
import type { ServerTimings } from './server-timings.js';

export type ServerDrill = Drill<ServerTarget, ServerTimings, DrillSpec>;
export type ServerFollowUp = FollowUp<ServerTarget, ServerTimings>;
