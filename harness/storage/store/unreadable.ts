import { commandsOf, unfinished } from './commands.js';
import { ONE_NIGHT_MS } from './shards.js';
import { oldestFirst, PLAIN, type StoredRun, suiteIdOf, variantOf } from './stored-run.js';

/**
 * A run with an unreadable result.json names no pipeline, so its start and its neighbours must tell.
 * Such a run counts as current, unless the current runs show that it is not. Both lists are oldest first.
 */
export function isAmongEarlier(run: StoredRun, current: readonly StoredRun[], earlier: readonly StoredRun[]): boolean {
  const [first] = current;
  if (!first) return false;
  const wasRunAgain = current.some(
    (other) =>
      other.name === run.name &&
      (run.unreadable?.world ?? other.world) === other.world &&
      variantOf(other) === PLAIN &&
      oldestFirst(run, other) < 0,
  );
  if (wasRunAgain) return true;
  if (oldestFirst(first, run) < 0) return false;

  const last = earlier.findLast((other) => oldestFirst(other, first) < 0);
  if (last && oldestFirst(run, last) < 0) return true;
  const lastWasCutShort = commandsOf(earlier.filter((other) => last && suiteIdOf(other) === suiteIdOf(last))).some(
    (command) => unfinished(command, [run.name]).length > 0,
  );
  return lastWasCutShort || Date.parse(first.startedAt) - Date.parse(run.startedAt) > ONE_NIGHT_MS;
}
