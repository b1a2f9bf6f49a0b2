/**
 * A query that finds rows exits with 0, as does a script that reports on each row, and nothing that they print tells the
 * two apart. So such an invariant holds, and the run says what it did not compare.
 */

import type { InvariantOutcome } from './assessment.js';
import { type OfEvidence, unprovenIf } from './objection.js';

export const uncomparedRowNotices = (invariants: readonly InvariantOutcome[] = []): string[] =>
  invariants.flatMap(({ name, seen = 'its command printed something', printedRows }) =>
    printedRows
      ? `the invariant "${name}" held by its exit code alone: ${seen}, and no rows before the load. If it is a query, give it the output that is right, as in output: ""`
      : [],
  );

/** For --strict, which passes nothing that was not compared. A run stored without its rows keeps its verdict. */
export const objectionsToUncomparedRows = (invariants: readonly InvariantOutcome[] = []): OfEvidence[] =>
  invariants.flatMap(({ name, seen, printedRows }) =>
    unprovenIf(
      printedRows &&
        seen &&
        `--strict wants the rows of the invariant "${name}" compared. Give it an output, or end its command with >&2 if it only reports`,
    ),
  );
