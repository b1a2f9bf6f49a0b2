import type { ServerDrill } from '../server-drill.js';
import { midFlowSpec, stepsNotAcross, WITH_FLOW } from './shared/mid-flow.js';

export const crashMidFlow: ServerDrill = {
  name: 'crash-mid-flow',
  group: 'crash',
  description: 'SIGKILL for the whole tree between the steps of a flow.',
  option: WITH_FLOW,
  skipAfter: ['port-not-reusable'],
  shows: ['flow-state-lost'],
  spec: (timings, target) => midFlowSpec(timings, target, { do: 'kill', target: 'tree' }),
  notTried: stepsNotAcross,
};
