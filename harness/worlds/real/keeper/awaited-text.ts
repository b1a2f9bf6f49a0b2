import stripAnsi from 'strip-ansi';

/** Room for colour codes between the characters of an awaited text that arrives in several chunks. */
const RAW_LENGTH_PER_CHARACTER = 64;

/**
 * Returns a function that takes each chunk of a stream, and returns the awaited texts found on the chunk's lines. The
 * search runs before masking and truncation, with and without colour codes, and does not wait for a line end.
 */
export function awaitedTextFinder(awaited: readonly string[]): (chunk: string) => string[] {
  if (awaited.length === 0) return () => [];
  const keptLength = RAW_LENGTH_PER_CHARACTER * Math.max(...awaited.map(({ length }) => length), 1);
  let unfinished = '';
  return (chunk) => {
    const raw = unfinished + chunk;
    const plain = stripAnsi(raw);
    unfinished = raw.slice(raw.lastIndexOf('\n') + 1).slice(-keptLength);
    return awaited.filter((text) => plain.includes(text) || raw.includes(text));
  };
}
