import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** An unfinished line is cut here, far beyond the stored length, so that masking sees whole secrets. */
const LONGEST_PENDING = 2 ** 16;
/** More reads than a full pipe takes. A descendant that lives on may write for ever. */
const MOST_READS_AFTER_EXIT = 8;

/**
 * Forwards a stream as lines of bounded length. Reading pauses until `deliver` calls back, so an endless log blocks its
 * writer and cannot fill memory. Returns a function that forwards what is left once the writer has exited,
 * since the exit may end the run.
 */
export function forwardLines(
  stream: Readable,
  deliver: (lines: string[], delivered: () => void) => void,
): () => Promise<void> {
  let pending = '';
  let chunks = 0;
  let delivery: Promise<void> | undefined;
  const pass = (lines: string[]): void => {
    if (lines.length === 0) return;
    stream.pause();
    const withoutReturns = lines.map((line) => line.replace(/\r$/, ''));
    delivery = new Promise<void>((delivered) => deliver(withoutReturns, delivered)).then(() => void stream.resume());
  };
  const flush = (): void => {
    if (pending !== '') pass([pending]);
    pending = '';
  };

  stream.setEncoding('utf8').on('end', flush);
  stream.on('data', (chunk: string) => {
    chunks++;
    const lines = (pending + chunk).split('\n');
    pending = lines.pop()?.slice(0, LONGEST_PENDING) ?? '';
    pass(lines);
  });
  return async () => {
    for (let reads = 0; reads < MOST_READS_AFTER_EXIT && !stream.readableEnded; reads++) {
      const before = chunks;
      await delivery;
      // The pipe is polled between two turns.
      await nextTurn();
      await nextTurn();
      // An unfinished line waits until the pipe is empty, since half a secret would not be masked.
      if (chunks === before && stream.readableLength === 0) return flush();
    }
  };
}
