import type { Timeline } from '../timeline.js';
import { backlogLane } from './backlog-lane.js';
import { calendarLane } from './calendar-lane.js';
import type { Lane } from './frame.js';
import { latencyLane } from './latency-lane.js';
import { logLane } from './log-lane.js';
import { lostWriteLane } from './lost-write-lane.js';
import { memoryLane } from './memory-lane.js';
import { binLane, requestLane } from './request-lanes.js';
import { serviceLanes, workerLane } from './worker-lane.js';

const WORK_LANES = [workerLane, lostWriteLane, calendarLane, backlogLane, binLane, requestLane];

export const pageLanes = (timeline: Timeline): Lane[] => [
  ...serviceLanes(timeline),
  ...WORK_LANES,
  latencyLane,
  memoryLane,
  logLane,
];

/** What a class is shown: no latency and no log. */
export const lessonLanes = (timeline: Timeline): Lane[] => [...serviceLanes(timeline), ...WORK_LANES, memoryLane];
