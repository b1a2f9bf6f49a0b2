/** Clients that misbehave on purpose. They are owed no answer, so they count toward no metric. */

import type { Cancellable } from '../../core/world/clock.js';
import { recordNow } from '../../core/world/record-now.js';
import { sendWithTimeout } from '../../core/world/send-with-timeout.js';
import type { RequestPlan } from '../../core/world/spec.js';
import type { World } from '../../core/world/world.js';
import type { Phase } from './plan.js';

export type Network = Pick<World, 'clock' | 'journal' | 'transport' | 'masks'>;

export const isUncounted = ({ connections, hangUpMs }: RequestPlan): boolean =>
  connections === 'silent' || hangUpMs !== undefined;

/** Every second client hangs up with a reset, since a server meets that as an error and a close as an end. */
export function sendUncounted(
  world: Network,
  { request, timeoutMs }: Pick<Phase, 'request' | 'timeoutMs'>,
  ordinal: number,
  done: () => void,
): void {
  const { clock, transport } = world;
  if (request.hangUpMs === undefined) {
    const tried = (opened: boolean): void => {
      recordNow(world, 'connected-silently', { opened });
      done();
    };
    if (transport.connectSilently) transport.connectSilently(tried);
    else tried(false);
    return;
  }
  let timer: Cancellable | undefined;
  const hangUp = sendWithTimeout(world, { ...request, resets: ordinal % 2 === 0 }, timeoutMs, {
    written: () => {
      timer = clock.after(request.hangUpMs ?? 0, hangUp);
    },
    ended: (end) => {
      timer?.cancel();
      recordNow(world, 'hung-up', { midway: timer !== undefined && 'cause' in end && end.cause === 'timeout' });
      done();
    },
  });
}
