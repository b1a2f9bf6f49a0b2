import type { ServerDrill } from '../server-drill.js';
import { NO_DRAIN, steadySpec } from './shared/parts.js';

export const steadyLoad: ServerDrill = {
  name: 'steady-load',
  group: 'stop',
  description: 'New connections keep coming across the signal.',
  skipAfter: NO_DRAIN,
  races: true,
  spec: (timings, target) => steadySpec(timings, target),
};
