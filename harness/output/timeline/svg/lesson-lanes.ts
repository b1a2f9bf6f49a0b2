import type { Timeline } from '../timeline.js';
import { backlogLane } from './backlog-lane.js';
import { calendarLane } from './calendar-lane.js';
import type { Lane } from './frame.js';
import { lostWriteLane } from './lost-write-lane.js';
import { memoryLane } from './memory-lane.js';
import { binLane, requestLane } from './request-lanes.js';
import { serviceLanes, workerLane } from './worker-lane.js';

/** What a class is shown: no latency and no log. */
export function lessonLanes(timeline: Timeline): Lane[] {
  return [
    ...serviceLanes(timeline),
    workerLane,
    lostWriteLane,
    calendarLane,
    backlogLane,
    binLane,
    requestLane,
    memoryLane,
  ];
}
