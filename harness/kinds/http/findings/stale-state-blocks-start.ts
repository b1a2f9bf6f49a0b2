import { describeExit, failedToStart } from '../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import type { Finding } from '../../../judge/rule.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { BIND_ERROR } from '../../shared/process/findings/shared/surveys.js';

const NAMES_A_LOCK = /\.(pid|lock|sock)\b|\b(pid|lock)[ _-]?file|already running|\blocked\b|acquire.*\block\b/i;
/** A start that cannot make its pid file, or reports that it did, names the file too. */
const SAYS_IT_IS_TAKEN = /exists|EEXIST|already|stale|running|in use|locked|held|acquire/i;

export const staleStateBlocksStart: ProcessRule = {
  severity: 'error',
  title: 'What an earlier process left behind keeps the worker from starting',
  cause: 'The earlier process left a pid file, a lock, a socket file or half-written data.',
  fix: 'Use a lock that ends with its process, such as flock. Write data to a new file, and rename that.',
  detail:
    'Found when every start fails after a kill, with the port free, or when a first start fails and its output names a ' +
    'pid file or a lock. The service stays down until somebody removes the file.',
  timingIndependent: true,
  hides: { 'crash-loop': 'coarser', 'restart-storm': 'coarser', 'port-not-reusable': 'coarser' },

  adviceFor({ history }) {
    const blocked = blockedStart(history);
    if (!blocked || !lineAboutLock(blocked.first, history)) return undefined;
    return blocked.afterKill ? LEFT_A_LOCK : MET_A_LOCK;
  },
  detect({ history }) {
    const { first, afterKill } = blockedStart(history) ?? {};
    if (!first?.exit) return undefined;
    const line = lineAboutLock(first, history);
    const subject = afterKill ? 'The worker had served until SIGKILL. The next one' : 'The worker';
    return `${subject} ${describeExit(first.exit)} while starting${line ? `, and said "${line.slice(0, 200)}"` : ''}.`;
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

const outputOf = ({ number }: GenerationRecord, history: History): string[] =>
  history.all('logged').flatMap(({ generation, line }) => (generation === number ? line.trim() : []));

export const lineAboutLock = (generation: GenerationRecord, history: History): string | undefined =>
  outputOf(generation, history).findLast((line) => NAMES_A_LOCK.test(line) && SAYS_IT_IS_TAKEN.test(line));

/** The first of the starts that all failed, where a kill or the worker's own words point to something left behind. */
function blockedStart(history: History): { first: GenerationRecord; afterKill: boolean } | undefined {
  const served = history.generations.findLast(({ upMs }) => upMs !== undefined);
  if (served && (served.exit?.signal !== 'SIGKILL' || served.exit.survivors?.some(({ listening }) => listening)))
    return undefined;
  const later = history.generations.filter(
    ({ replica, number }) => !served || (replica === served.replica && number > served.number),
  );
  const [first] = later;
  if (!first?.exit || !later.every((each) => !each.exit || failedToStart(each))) return undefined;
  if (outputOf(first, history).some((line) => BIND_ERROR.test(line))) return undefined;
  return served || lineAboutLock(first, history) ? { first, afterKill: served !== undefined } : undefined;
}
