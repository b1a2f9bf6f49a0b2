import type { OptionName } from '../../../../kinds/shared/check-options.js';
import type { Subject } from '../../subject.js';
import { buildDrill, type JobsSpec } from './build-drill.js';
import { JOBS_DRILLS } from './drills/index.js';
import { type JobsTarget, targetOf } from './jobs-target.js';
import { ASSUMED_TIMINGS, type JobsTimings } from './jobs-timings.js';

const OPTIONS: readonly OptionName[] = [
  'env',
  'pid1',
  'readyTimeout',
  'profile',
  'from',
  'service',
  'stopSignal',
  'grace',
  'memory',
  'failItem',
];

export const jobs: Subject<JobsTarget, JobsTimings, JobsSpec> = {
  kind: 'jobs',
  noun: 'a queue worker',
  takes: (option) => OPTIONS.includes(option),
  drills: JOBS_DRILLS,
  assumedTimings: ASSUMED_TIMINGS,
  targetOf,
  build: buildDrill,
  notTried: ({ base: { settings } }) => [
    ...(settings.supervisor.stop.preStop ? ['supervisor.stop.preStop (the drills send the signal at once)'] : []),
    ...(settings.expect?.inspected ? ['expect.inspected (state what must always hold under invariants)'] : []),
  ],
};
