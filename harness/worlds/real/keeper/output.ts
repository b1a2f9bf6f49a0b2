import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** An unfinished line is cut here, far beyond the stored length, so that masking sees whole secrets. */
const LONGEST_PENDING = 2 ** 16;

/**
 * Forwards a stream as lines of bounded length. Reading pauses until `deliver` calls back, so an endless log blocks its
 * writer and cannot fill memory. Returns a function that flushes an unfinished line once its writer has exited.
 */
export function forwardLines(
  stream: Readable,
  deliver: (lines: string[], delivered: () => void) => void,
): () => Promise<void> {
  let pending = '';
  let chunks = 0;
  const pass = (lines: string[]): void => {
    if (lines.length === 0) return;
    stream.pause();
    deliver(
      lines.map((line) => line.replace(/\r$/, '')),
      () => stream.resume(),
    );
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
    await nextTurn();
    if (pending === '') return;
    // The rest of the line may still be in the pipe, and half a secret would not be masked.
    const before = chunks;
    await nextTurn();
    if (chunks === before && stream.readableLength === 0) flush();
  };
}
