import type { ServerDrill } from '../server-drill.js';
import { midFlowSpec, stepsNotAcross, WITH_FLOW } from './shared/mid-flow.js';

export const restartMidFlow: ServerDrill = {
  name: 'restart-mid-flow',
  group: 'stop',
  description: 'A stop and a new start between the steps of a flow.',
  option: WITH_FLOW,
  skipAfter: ['signal-not-forwarded', 'port-not-reusable'],
  shows: ['flow-state-lost'],
  spec: (timings, target) => midFlowSpec(timings, target, { do: 'replace' }),
  notTried: stepsNotAcross,
};
