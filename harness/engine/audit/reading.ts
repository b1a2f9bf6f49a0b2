import { Excerpt } from '../load/excerpt.js';
import type { RunContext } from '../load/run-context.js';
import { idFinder } from '../load/write-ids.js';
import { type ErrorLine, errorInOutput } from './error-lines.js';
import type { Page } from './page.js';
import { serverIdFinder } from './server-ids.js';
import type { SoughtWrites } from './sought-writes.js';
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
  /** The failure, if the missing writes do not land. */
  readonly pending?: string;
  /** Answered writes that were not found. */
  readonly missing: number;
}

/** `excerpt` gets the start of the output as it comes. */
export type TakeReading = (excerpt: Excerpt, done: (reading: Reading) => void) => void;

/** Searches one listing of what is stored. */
export function readOnce(
  { world: { runId, masks }, plan, session, services }: RunContext,
  read: Read,
  sought: SoughtWrites,
  ...[excerpt, done]: Parameters<TakeReading>
): void {
  const times = new Uint8ClampedArray(session.writes + 1);
  const count = (write: number): void => {
    if (sought.routes[write]?.write === undefined) times[write] = (times[write] ?? 0) + 1;
  };
  // A record may show its own id twice, as in a link, and a repeated write would have another id.
  const findServerIds = serverIdFinder(
    sought.ofFlows.values(),
    plan.load.flatMap(({ routes }) => routes),
    (write) => {
      times[write] = Number(!sought.reused.has(write));
    },
  );
  let unsearchable: string | undefined;
  const onPage = (page: Page): void => {
    unsearchable ??= findServerIds(page);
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
    read(onText, onPage, ({ failure, error: reported, doubt }) => {
      onLine(unfinished);
      const missing = sought.missingFrom(times);
      const reading = { times, missing, failure: failure ?? unsearchable, output: excerpt.shown(masks) };
      const error = printed ?? reported;
      // Beside a listing that has every write, such a line is a record or a remark.
      if (missing === 0) return done(reading);
      if (!error) return done({ ...reading, failure: reading.failure ?? doubt });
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
