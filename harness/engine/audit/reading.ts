import { sum } from 'd3-array';
import { Excerpt } from '../load/excerpt.js';
import type { RunContext } from '../load/run-context.js';
import { idFinder } from '../load/write-ids.js';
import { type ErrorLine, errorInOutput } from './error-lines.js';
import type { Read } from './sources.js';
import { wrappedIdFinder } from './wrapped-ids.js';

/** A longer line is no row of a table, and no error message. */
const LONGEST_LINE = 2 ** 14;

/** One reading of what is stored. */
export interface Reading {
  /** How often each write was found, by its number. */
  readonly times: Uint8ClampedArray;
  readonly output: string;
  readonly failure?: string;
  /** The failure will pass, as when a store is still loading its data. */
  readonly passes?: boolean;
  /** Answered writes that were not found. */
  readonly missing: number;
}

/** `excerpt` gets the start of the output as it comes. */
export function readOnce(
  { world: { runId, masks }, session, services }: RunContext,
  read: Read,
  answered: readonly number[],
  excerpt: Excerpt,
  done: (reading: Reading) => void,
): void {
  const times = new Uint8ClampedArray(session.writes + 1);
  const count = (write: number): void => {
    times[write] = (times[write] ?? 0) + 1;
  };
  const [find, findWrapped] = [idFinder(runId, count), wrappedIdFinder(runId, count)];
  let printed: ErrorLine | undefined;
  let unfinished = '';
  const onLine = (line: string): void => {
    findWrapped(line.length > LONGEST_LINE ? '' : line);
    const error = printed ? undefined : errorInOutput(line);
    if (error && !hasId(runId, line)) printed = error;
  };
  const onText = (piece: string): void => {
    excerpt.add(piece);
    find(piece);
    const lines = (unfinished + piece).split('\n');
    unfinished = lines.pop()?.slice(0, LONGEST_LINE + 1) ?? '';
    for (const line of lines) onLine(line);
  };

  services.revive(() =>
    read(onText, ({ failure, error: reported }) => {
      onLine(unfinished);
      const missing = sum(answered, (write) => Number(!times[write]));
      const reading = { times, missing, failure, output: excerpt.shown(masks) };
      const error = printed ?? reported;
      // Beside a listing that has every write, such a line is a record or a remark.
      if (!error || missing === 0) return done(reading);
      const said = new Excerpt();
      said.add(error.line);
      const fix = error.passes ? 'Raise audit.timeout' : 'Fix its query, or its access to the store';
      done({
        ...reading,
        failure: failure ?? `it met an error (${said.shown(masks)}). ${fix}`,
        passes: error.passes,
        output: said.shown(masks) === reading.output ? '' : reading.output,
      });
    }),
  );
}

/** A line with an id is a record, whatever word it starts with. */
function hasId(runId: string, line: string): boolean {
  let found = false;
  idFinder(runId, () => {
    found = true;
  })(line);
  return found;
}
