import type { Cause } from '../../core/history/events.js';
import { isAccepted } from '../../core/history/status.js';
import type { ResponseReader } from '../../core/world/protocol.js';
import { sendWithTimeout } from '../../core/world/send-with-timeout.js';
import type { RequestPlan } from '../../core/world/spec.js';
import type { Replica } from '../supervisor/replica-set.js';
import type { Route } from './route.js';

export type TryResult = 'ok' | 'unsendable' | number | Cause;

/** Sends one request, uncounted and whole. */
export function tryRequest(
  { world }: Replica,
  route: Route,
  { method, path, headers, body }: RequestPlan,
  timeoutMs: number,
  reader: ResponseReader | undefined,
  done: (result: TryResult) => void,
): void {
  sendWithTimeout(world, { method, path, headers, body, connections: 'fresh' }, timeoutMs, {
    readerFor: () => reader,
    ended(end) {
      if ('unsendable' in end) done('unsendable');
      else done('cause' in end ? end.cause : isAccepted(route, end.status) ? 'ok' : end.status);
    },
  });
}
