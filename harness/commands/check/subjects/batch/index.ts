import type { OptionName } from '../../../../kinds/shared/check-options.js';
import { BATCH_OPTIONS } from '../../../../kinds/shared/check-options.js';
import type { Subject } from '../../subject.js';
import { type BatchTarget, targetOf } from './batch-target.js';
import { buildDrill } from './build-drill.js';
import { BATCH_DRILLS } from './drills/index.js';
import type { BatchSpec } from './drills/shared/batch-drill.js';

const OPTIONS: readonly OptionName[] = [
  ...BATCH_OPTIONS,
  'image',
  'pid1',
  'env',
  'memory',
  'profile',
  'from',
  'service',
  'stopSignal',
  'grace',
];

/** Each drill has its own clean rounds, so it needs nothing from the drills before it. */
export const batch: Subject<BatchTarget, object, BatchSpec> = {
  kind: 'batch',
  noun: 'a batch command',
  takes: (option) => OPTIONS.includes(option),
  drills: BATCH_DRILLS,
  assumedTimings: {},
  targetOf,
  build: buildDrill,
};
