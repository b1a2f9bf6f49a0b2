import type { ExchangeEnd, ExchangeObserver } from './protocol.js';
import type { RequestPlan } from './spec.js';
import type { World } from './world.js';

/**
 * Sends a request with a timeout on the world's clock, since an HTTP client's timers are too coarse. Returns a function
 * that hangs up early. A stream that is still being served at the hang-up counts as answered.
 */
export function sendWithTimeout(
  { clock, transport }: Pick<World, 'clock' | 'transport'>,
  request: RequestPlan,
  timeoutMs: number,
  observer: Partial<ExchangeObserver> & Pick<ExchangeObserver, 'ended'>,
  id?: number,
): () => void {
  let streamStatus: number | undefined;
  const ended = (end: ExchangeEnd): void => {
    timer.cancel();
    observer.ended(end);
  };
  const hangUp = (): void => {
    exchange.cancel();
    ended(streamStatus === undefined ? { cause: 'timeout' } : { status: streamStatus });
  };
  const responding = (status: number): void => {
    if (request.stream) streamStatus = status;
    observer.responding?.(status);
  };
  const timer = clock.after(timeoutMs, hangUp);
  const { written = () => {}, readerFor, upgraded } = observer;
  const exchange = transport.send(request, { written, responding, ended, readerFor, upgraded }, id);
  return hangUp;
}
