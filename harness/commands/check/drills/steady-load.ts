import type { Drill } from '../drill.js';
import { NO_DRAIN, steadySpec } from './shared/parts.js';

export const steadyLoad: Drill = {
  name: 'steady-load',
  description: 'New connections keep coming across the signal.',
  skipAfter: NO_DRAIN,
  races: true,
  spec: (timings, target) => steadySpec(timings, target),
};
