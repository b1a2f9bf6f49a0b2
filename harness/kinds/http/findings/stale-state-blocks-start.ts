import { describeExit, failedToStart } from '../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import type { Request } from '../../../core/history/request-table.js';
import { statusName } from '../../../core/history/status.js';
import { formatDuration, pluralise } from '../../../core/primitives/format.js';
import type { Finding } from '../../../judge/rule.js';
import { limitRanOut } from '../../../judge/waiting.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import {
  andSaid,
  lineAboutError,
  lineAboutLock,
  lineAboutPort,
  startFailed,
  startWasContended,
} from './shared/first-start.js';

export const staleStateBlocksStart: ProcessRule = {
  severity: 'error',
  title: 'What an earlier process left behind keeps the worker from starting',
  cause: 'The earlier process left a pid file, a lock, a socket file or half-written data.',
  fix: 'Use a lock that ends with its process, such as flock. Write data to a new file, and rename that.',
  detail:
    'Found when every start fails after a kill, with the port free, or when a first start fails and its output names a ' +
    'pid file or a lock. After `firstStart` has cut a start short, it is also found if the next one hangs, or fails every ' +
    'request. The service stays down until somebody removes the file.',
  timingIndependent: true,
  hides: {
    'crash-loop': 'coarser',
    'restart-storm': 'coarser',
    'port-not-reusable': 'coarser',
    'fails-without-fault': 'symptom',
  },

  margin({ history }) {
    const { hungSinceMs } = afterCutStart(history) ?? {};
    return hungSinceMs === undefined ? undefined : limitRanOut(hungSinceMs, history.endMs, 'during the next start');
  },

  adviceFor({ history }) {
    if (afterCutStart(history)) return LEFT_HALF_DONE;
    const blocked = blockedStart(history);
    if (!blocked || !lineAboutLock(blocked.first, history)) return undefined;
    return blocked.afterKill ? LEFT_A_LOCK : MET_A_LOCK;
  },
  detect({ history }) {
    const { first, afterKill } = blockedStart(history) ?? {};
    if (!first?.exit) return afterCutStart(history)?.seen;
    const subject = afterKill ? 'The worker had served until SIGKILL. The next one' : 'The worker';
    return `${subject} ${describeExit(first.exit)} while starting${andSaid(lineAboutLock(first, history))}.`;
  },
};

export const LEFT_A_LOCK: Pick<Finding, 'cause' | 'fix'> = {
  cause:
    'The earlier process left a pid file, a lock or a socket file, and the next one takes that for a running copy.',
  fix: 'Use a lock that ends with its process, such as flock, or check that the pid in the file is alive.',
};

const MET_A_LOCK = {
  cause: 'Another copy is running, or one that was killed before this run left its pid file or lock.',
  fix: `Stop the other copy, or remove the file. ${LEFT_A_LOCK.fix}`,
};

const LEFT_HALF_DONE = {
  cause: 'The first start left a lock, or state that is half set up, and a later start does not repair that.',
  fix: 'Make each step of the start all or nothing: migrate in a transaction, and write a file aside and rename it. Use a lock that ends with its process, such as flock or pg_advisory_lock.',
};

/** What became of the starts after one that `firstStart` cut short, if none of them served. `hungSinceMs`: where that rests on a time limit. */
function afterCutStart(history: History): { seen: string; hungSinceMs?: number } | undefined {
  const [[killed], [cut, next, ...rest]] = [history.all('start-killed'), history.generations];
  if (!cut?.exit || !next || (!killed && history.all('port-held').length === 0)) return undefined;
  const tries = [...history.requests, ...history.retries];
  const isBlocked = startFailed(history) || (killed && tries.length > 0 && tries.every(failedByWorker));
  if (!isBlocked || lineAboutPort(next, history)) return undefined;

  const before = killed
    ? `The first start was killed ${killed.step ? `just after "${killed.step}"` : 'as it began to serve'}.`
    : `The first start ${describeExit(cut.exit)} while its port was taken.`;
  const said = andSaid(lineAboutLock(next, history) ?? lineAboutError(next, history));
  const last = rest.at(-1) ?? next;
  const waited = formatDuration(history.endMs - cut.exit.atMs);
  if (next.exit) {
    const more =
      rest.length > 0 ? ` ${pluralise(rest.length, 'more start')} within ${waited} did not serve either.` : '';
    const hungSinceMs = rest.some(({ exit }) => exit) || last.exit ? undefined : last.spawnedMs;
    return { seen: `${before} The next one ${describeExit(next.exit)}${said}.${more}`, hungSinceMs };
  }
  const { status, cause } = tries.at(-1) ?? {};
  const fate = startFailed(history)
    ? `was not ready within ${waited}`
    : `got ready, but failed every request for ${waited} (${cause ?? statusName(status)})`;
  return { seen: `${before} The next one ${fate}${said}.`, hungSinceMs: next.spawnedMs };
}

const failedByWorker = ({ outcome }: Request): boolean => outcome !== 'answered';

/** The first of the starts that all failed, where a kill or the worker's own words point to something left behind. */
function blockedStart(history: History): { first: GenerationRecord; afterKill: boolean } | undefined {
  if (startWasContended(history) || history.all('start-killed').length > 0) return undefined;
  const served = history.generations.findLast(({ upMs }) => upMs !== undefined);
  if (served && (served.exit?.signal !== 'SIGKILL' || served.exit.survivors?.some(({ listening }) => listening)))
    return undefined;
  const later = history.generations.filter(
    ({ replica, number }) => !served || (replica === served.replica && number > served.number),
  );
  const [first] = later;
  if (!first?.exit || !later.every((each) => !each.exit || failedToStart(each))) return undefined;
  if (lineAboutPort(first, history)) return undefined;
  return served || lineAboutLock(first, history) ? { first, afterKill: served !== undefined } : undefined;
}
