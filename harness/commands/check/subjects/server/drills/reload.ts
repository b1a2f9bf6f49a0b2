import { reloadsWithoutReplacement, UNSEEN_RELOAD } from '../../../../../kinds/http/reloads.js';
import { formatMs } from '../../../drill-settings.js';
import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, OUTCOMES, steady } from './shared/parts.js';

export const reload: ServerDrill = {
  name: 'reload',
  group: 'running',
  description: 'The reload signal, under steady load.',
  option: { given: ({ reload }) => reload, usage: '--reload SIGNAL', tries: 'a reload' },
  shows: ['reload-loses-requests', 'reload-ignored'],
  races: true,
  spec: (timings, target) => {
    const { reload } = target;
    const reloadMs = 1500 + 2 * timings.startMs + timings.burstMs;
    return {
      load: [afterWarmUp(timings, { ...steady(timings, target), duration: formatMs(300 + reloadMs) })],
      faults: [{ do: 'reload', signal: reload, when: { at: '300ms' }, within: formatMs(Math.max(5000, 2 * reloadMs)) }],
      varies: OUTCOMES,
    };
  },
  notTried: (history) => [reloadsWithoutReplacement(history).inOneProcess.length > 0 && UNSEEN_RELOAD],
};
