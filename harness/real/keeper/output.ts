import type { Readable } from 'node:stream';

/** Output with no line end is cut here. Far more than a line keeps, so that a secret is whole when it is masked. */
const LONGEST_PENDING = 2 ** 16;

/**
 * Passes a stream on as lines of bounded length. It reads no more until `deliver` calls back, so an endless
 * log holds up its writer instead of filling our memory. Returns the function that passes on an unfinished line.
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
    if (pending !== '') pass([pending]);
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
