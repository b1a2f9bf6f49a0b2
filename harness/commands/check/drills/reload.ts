import { reloadsWithoutReplacement, UNSEEN_RELOAD } from '../../../kinds/http/reloads.js';
import type { Drill } from '../drill.js';
import { afterWarmUp, BURST, formatMs, OUTCOMES, rateFor } from './shared/parts.js';

export const reload: Drill = {
  name: 'reload',
  description: 'The reload signal, under steady load.',
  option: { given: ({ reload }) => reload, usage: '--reload SIGNAL', tries: 'a reload' },
  shows: ['reload-loses-requests', 'reload-ignored'],
  races: true,
  spec: (timings, { reload }) => {
    const reloadMs = 1500 + 2 * timings.startMs + timings.burstMs;
    return {
      load: [afterWarmUp(timings, { rate: rateFor(BURST - 1, timings.burstMs), duration: formatMs(300 + reloadMs) })],
      faults: [{ do: 'reload', signal: reload, when: { at: '300ms' }, within: formatMs(Math.max(5000, 2 * reloadMs)) }],
      varies: OUTCOMES,
    };
  },
  notTried: (history) => [reloadsWithoutReplacement(history).inOneProcess.length > 0 && UNSEEN_RELOAD],
};
