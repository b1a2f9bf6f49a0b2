import type { Readable } from 'node:stream';

/** An unfinished line is cut here, far beyond the stored length, so that masking sees whole secrets. */
const LONGEST_PENDING = 2 ** 16;

/**
 * Forwards a stream as lines of bounded length. Reading pauses until `deliver` calls back, so an endless log blocks its
 * writer and cannot fill memory. Returns a function that flushes an unfinished line.
 */
export function forwardLines(stream: Readable, deliver: (lines: string[], delivered: () => void) => void): () => void {
  let pending = '';
  const pass = (lines: string[]): void => {
    if (lines.length === 0) return;
    stream.pause();
    deliver(
      lines.map((line) => line.replace(/\r$/, '')),
      () => stream.resume(),
    );
  };
  const flush = (): void => {
    // The rest of the line may be waiting to be read, and half a secret would not be masked.
    if (pending === '' || stream.readableLength > 0) return;
    pass([pending]);
    pending = '';
  };

  stream.setEncoding('utf8').on('end', flush);
  stream.on('data', (chunk: string) => {
    const lines = (pending + chunk).split('\n');
    pending = lines.pop()?.slice(0, LONGEST_PENDING) ?? '';
    pass(lines);
  });
  return flush;
}
