/**
 * The values of `{id}`. Each is a valid UUID, so that it fits a column or an Idempotency-Key that demands one. Its start is
 * the run's, and its last group is the number of the write.
 */

export const ID_NUMBER_DIGITS = 12;
const ID_LENGTH = 36;

export const idPrefixOf = (runId: string): string => runId.replace(/^(.{8})(.{4}).(.{3}).(.{3}).*/, '$1-$2-4$3-8$4-');

export function writeIds(runId: string): (write: number) => string {
  const prefix = idPrefixOf(runId);
  return (write) => prefix + write.toString(16).padStart(ID_NUMBER_DIGITS, '0');
}

/** Returns a function that takes a text in pieces, and reports each of the run's ids in it. A database may drop hyphens or change case. */
export function idFinder(runId: string, found: (write: number) => void): (piece: string) => void {
  const pattern = new RegExp(`${idPrefixOf(runId).replaceAll('-', '-?')}([0-9a-f]{${ID_NUMBER_DIGITS}})`, 'gi');
  let unfinished = '';
  return (piece) => {
    const text = unfinished + piece;
    let end = 0;
    for (const { 0: id, 1: digits = '', index } of text.matchAll(pattern)) {
      found(Number.parseInt(digits, 16));
      end = index + id.length;
    }
    unfinished = text.slice(Math.max(end, text.length - ID_LENGTH + 1));
  };
}
