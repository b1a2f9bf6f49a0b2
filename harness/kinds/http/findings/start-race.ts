import type { CopyRound } from '../../../core/history/events.js';
import { describeExit } from '../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import { formatDuration } from '../../../core/primitives/format.js';
import { limitRanOut } from '../../../judge/waiting.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { andSaid, lineAboutError, lineAboutLock, lineAboutPort, startFailed } from './shared/first-start.js';

/** SQLite's words for a collision, which is no refusal by the worker. */
const DATABASE_BUSY = /database (table )?is locked|SQLITE_BUSY/i;

export const startRace: ProcessRule = {
  severity: 'error',
  title: 'Of two first starts at once, one fails',
  cause: 'Each copy finds the state not yet set up, and both set it up: a migration, a table, a folder or a first row.',
  fix: 'Set the state up under a lock that the other copy waits for, such as pg_advisory_lock or flock, and check again once it is held. Or migrate in a step of its own, before any copy starts.',
  detail:
    'Found when a copy exits beside one that starts with it, and starts well beside that one later; when neither serves; or ' +
    'when one does not start even after the other has gone. A worker that always refuses a second copy, or waits for ' +
    'the first to go, has no race. It is a warning if the copy only says that the other holds a lock, and starts later.',
  timingIndependent: true,
  hides: { 'crash-loop': 'symptom', 'restart-storm': 'symptom', 'gave-up': 'symptom' },
  margin({ history }) {
    const { hungSinceMs } = raceIn(history) ?? {};
    return hungSinceMs === undefined ? undefined : limitRanOut(hungSinceMs, history.endMs, 'during the start');
  },
  adviceFor({ history }) {
    const { loser } = raceIn(history) ?? {};
    const line = loser && !startFailed(history) && lineAboutLock(loser, history);
    return line && !DATABASE_BUSY.test(line)
      ? {
          severity: 'warning',
          cause: 'The copy found a lock that the other held while starting, and did not wait for it.',
          fix: 'Wait for the lock. Until then, a supervisor has to start the copy again.',
        }
      : undefined;
  },
  detect: ({ history }) => raceIn(history)?.seen,
};

interface Race {
  readonly loser: GenerationRecord;
  readonly seen: string;
  /** Where the finding rests on a copy that was still starting when its time ran out. */
  readonly hungSinceMs?: number;
}

function raceIn(history: History): Race | undefined {
  const tried = history.all('copy-tried');
  const failedIn = (round: CopyRound): GenerationRecord[] =>
    tried.flatMap((each) =>
      each.round === round && each.result !== 'served' ? (history.generations[each.generation - 1] ?? []) : [],
    );
  const losers = failedIn('together');
  const loser = losers.find(({ exit }) => exit) ?? losers[0];
  // A second port of its own is shared only because both copies are on one machine.
  if (!loser || losers.some((each) => lineAboutPort(each, history))) return undefined;

  const fateOf = (copy: GenerationRecord, sinceMs: number): string =>
    (copy.exit ? describeExit(copy.exit) : `did not serve within ${formatDuration(history.endMs - sinceMs)}`) +
    andSaid(lineAboutError(copy, history));
  const began = 'Two copies started at once on the same state';
  if (tried.some(({ round, result }) => round === 'beside' && result === 'served'))
    return { loser, seen: `${began}. One ${fateOf(loser, 0)}. Started again beside the other, it served.` };
  if (!startFailed(history)) return undefined;

  const last = failedIn('alone').at(-1);
  if (!last) {
    const hungSinceMs = losers.every(({ exit }) => exit) ? undefined : loser.spawnedMs;
    return { loser, hungSinceMs, seen: `${began}, and neither served. One ${fateOf(loser, loser.spawnedMs)}.` };
  }
  const aloneMs = Math.max(last.spawnedMs, ...history.generations.map(({ exit }) => exit?.atMs ?? 0));
  return {
    loser,
    hungSinceMs: last.exit ? undefined : aloneMs,
    seen: `${began}, and one served. Even after that one had been stopped, the other ${fateOf(last, aloneMs)}.`,
  };
}
