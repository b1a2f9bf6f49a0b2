import type { ExchangeObserver } from '../../core/world/protocol.js';
import { recordNow } from '../../core/world/record-now.js';
import type { Network } from './uncounted.js';

type ReaderFor = ExchangeObserver['readerFor'];

/** Records the size of each response that a client with `readAfter` has read to its end. */
export const recordingSize =
  (world: Network, waitedMs: number, readerFor: ReaderFor): ReaderFor =>
  (status) => {
    const [reader, beganMs] = [readerFor?.(status), world.clock.nowMs()];
    let bytes = 0;
    return {
      ...reader,
      received(count) {
        bytes += count;
      },
      end() {
        reader?.end?.();
        recordNow(world, 'read-slowly', { beganMs, waitedMs, bytes });
      },
    };
  };
