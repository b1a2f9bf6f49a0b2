import type { Cause } from '../history/events.js';
import { sendWithTimeout } from '../world/send-with-timeout.js';
import type { World } from '../world/world.js';

/** Sends one GET. The result is `ok`, the failing status, the drop's cause, or `unsendable`. */
export function probe(
  world: World,
  path: string,
  timeoutMs: number,
  done: (result: 'ok' | 'unsendable' | number | Cause) => void,
): void {
  sendWithTimeout(world, { method: 'GET', path, headers: {}, connections: 'fresh' }, timeoutMs, {
    ended: (end) => {
      if ('status' in end) done(end.status >= 200 && end.status < 400 ? 'ok' : end.status);
      else done('cause' in end ? end.cause : 'unsendable');
    },
  });
}
