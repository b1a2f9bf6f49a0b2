/** Reads the ids that a table has wrapped over several lines, as sqlite3 does in its box, table and column modes. */

import { ID_NUMBER_DIGITS, idPrefixOf } from '../load/write-ids.js';

const AT_END_OF_CELL = /(?<![\da-f-])[\da-f-]+(?=[.+]?(?: *[│|]| {2}|\s*$))/g;
const CELL = /(?<=^[ .]?|[│|][ .]?| {2})(?:[\da-f-]+|[^\s│|.])/g;

/** The start of an id, and where in its line it begins. */
interface Head {
  readonly text: string;
  readonly offset: number;
}

/** Returns a function that takes each line in turn. It reports only ids that no single line holds. */
export function wrappedIdFinder(runId: string, found: (write: number) => void): (line: string) => void {
  const prefixes = [idPrefixOf(runId), idPrefixOf(runId).replaceAll('-', '')];
  const whole = new RegExp(`^(?:${prefixes.join('|')})([\\da-f]{${ID_NUMBER_DIGITS}})`);
  const isHead = (text: string): boolean =>
    prefixes.some(
      (prefix) =>
        prefix.startsWith(text) || (text.startsWith(prefix) && text.length < prefix.length + ID_NUMBER_DIGITS),
    );
  let heads: Head[] = [];

  return (rawLine) => {
    const line = rawLine.toLowerCase();
    const cells = heads.length > 0 ? [...line.matchAll(CELL)] : [];
    heads = heads.flatMap(({ text, offset }) => {
      const below = cells.findLast(({ index }) => index <= offset);
      // A line that a crash has torn is followed by a new id, not by the rest of its own.
      if (!below || prefixes.some((prefix) => below[0].startsWith(prefix))) return [];
      const joined = text + below[0];
      const digits = whole.exec(joined)?.[1];
      if (digits !== undefined) found(Number.parseInt(digits, 16));
      return isHead(joined) ? { text: joined, offset: below.index } : [];
    });
    for (const { 0: run, index } of line.matchAll(AT_END_OF_CELL)) {
      if (whole.test(run) || heads.some(({ offset }) => offset === index)) continue;
      let at = Math.max(0, run.length - (prefixes[0]?.length ?? 0) - ID_NUMBER_DIGITS);
      while (at < run.length && !isHead(run.slice(at))) at++;
      if (at < run.length) heads.push({ text: run.slice(at), offset: index + at });
    }
  };
}
