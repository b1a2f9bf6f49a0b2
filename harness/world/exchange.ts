import type { RequestPlan } from '../experiment/experiment.js';
import type { ExchangeEnd, ExchangeObserver, World } from './world.js';

/** Sends a request, and times it out on the world's own clock: an HTTP client's timers are far coarser. */
export function sendWithin(
  { clock, transport }: World,
  request: RequestPlan,
  timeoutMs: number,
  observer: ExchangeObserver,
  id?: number,
): void {
  const timer = clock.after(timeoutMs, () => {
    exchange.cancel();
    observer.ended({ cause: 'timeout' });
  });
  const ended = (end: ExchangeEnd): void => {
    timer.cancel();
    observer.ended(end);
  };
  const exchange = transport.send(request, { written: observer.written, ended }, id);
}
