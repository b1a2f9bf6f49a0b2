/** Tells the lines of a log that a reader looks for from the routine ones. */

const ERROR =
  /\b(?:ERROR|ERR|FATAL|CRITICAL|PANIC|SEVERE)\b|(?:Error|Exception)\b|^(?:error|fatal|panic)\b|\[(?:error|crit|alert|emerg)\]|level"?[=:] ?"?(?:error|fatal|[56]0)\b/;
const LONGEST_PATTERN = 200;
const MOST_PATTERNS = 10_000;

/** How many lines of one pattern are notable. */
const MOST_ALIKE = { error: 500, rare: 5 } as const;

export type Notability = keyof typeof MOST_ALIKE;

export const isErrorLine = (line: string): boolean => ERROR.test(line);

/** Lines that differ only in numbers and ids have one pattern. */
export const patternOf = (line: string): string => line.slice(0, LONGEST_PATTERN).replace(/\b[a-z_]*\d\w*/gi, '');

/** Takes a log's lines in turn. The first few of each pattern are notable, and many more if they report an error. */
export function notableLines(): (line: string) => Notability | undefined {
  const counts = new Map<string, number>();
  return (line) => {
    const pattern = patternOf(line);
    const count = (counts.get(pattern) ?? 0) + 1;
    if (counts.size === MOST_PATTERNS) counts.clear();
    counts.set(pattern, count);
    const sort = isErrorLine(line) ? 'error' : 'rare';
    return count <= MOST_ALIKE[sort] ? sort : undefined;
  };
}
