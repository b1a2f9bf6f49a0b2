import { found, foundNothingUnderWay, isDisturbed, metWork } from '../../../../run-outcome.js';
import type { ServerFollowUp } from '../../server-drill.js';

/** For a drill that needs requests in flight, and met none. */
export const AIM_AGAIN: readonly ServerFollowUp[] = [
  {
    when: ({ run, timings }) =>
      !timings.byEvents && timings.aim === 'at-work' && isDisturbed(run) && foundNothingUnderWay(run),
    change: { byEvents: true },
  },
  { when: ({ run, timings }) => timings.aim === 'at-work' && foundNothingUnderWay(run), change: { aim: 'half-sent' } },
  {
    when: ({ run, timings }, { protocol }) =>
      timings.aim === 'half-sent' && protocol !== 'grpc' && foundNothingUnderWay(run),
    change: { aim: 'upload' },
    keepsFirst: (_halfSent, upload) => upload !== undefined && !metWork(upload),
  },
];

/** The server exited once the client closed its idle connections or streams. Only waiting shows how long they hold it up. */
export const AWAIT_GRACE: ServerFollowUp = {
  when: ({ run }) =>
    (found(run, 'idle-connection-blocks-exit') || found(run, 'stream-blocks-exit')) &&
    run.history.all('released').length > 0,
  change: { awaitsGrace: true },
};
