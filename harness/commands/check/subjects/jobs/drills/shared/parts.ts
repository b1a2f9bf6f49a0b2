import type { Section } from '../../../../check-target.js';
import type { JobsTimings } from '../../jobs-timings.js';

/** A fault that comes once the worker has begun its first items. */
export const midItem = (_timings: JobsTimings, action: Section): Section => ({ ...action, when: { started: 1 } });
