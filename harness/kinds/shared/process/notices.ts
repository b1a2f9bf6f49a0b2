/** What a real run did to processes and their environment that its metrics do not show. */
import { groups } from 'd3-array';
import type { ProcessInfo } from '../../../core/history/events.js';
import type { History } from '../../../core/history/history.js';
import { formatList } from '../../../core/primitives/format.js';

const MOST_NAMES = 5;

/** Sentence fragments, for a result's `notices`. */
export function processNotices(history: History): string[] {
  const overridden = history
    .all('variable-overridden')
    .map(({ key }) => `${key} was not used, because exitdrill sets that variable. Remove it`);
  return [...killedLeftovers(history), ...overridden];
}

/** Advice for a worker that daemonised: its command exited with code 0, unasked, and left processes running. */
export function daemonAdvice({ generations }: History): string | undefined {
  const left = generations.flatMap(({ exit, signals, stopping, goneMs, upMs }) => {
    if (exit?.code !== 0 || stopping || signals.some(({ atMs }) => atMs <= exit.atMs)) return [];
    // Survivors that ended by themselves were no daemon. Survivors that the supervisor killed may have been.
    if (goneMs !== undefined && signals.length === 0) return [];
    // A worker that had served, and left no listener, merely has an orphan.
    return upMs === undefined || exit.survivors?.some(({ listening }) => listening) ? (exit.survivors ?? []) : [];
  });
  if (left.length === 0) return undefined;
  return `the worker's command exited with code 0 and left ${namesOf(left)} running, as a daemon does. Run it in the foreground (for nginx, with "daemon off;")`;
}

function killedLeftovers(history: History): string[] {
  const gone = new Set(history.all('helper-gone').map(({ helper }) => helper));
  const running = history.all('helper-exited').filter(({ helper }) => !gone.has(helper));
  return groups(running, ({ key }) => key).map(([key, exits]) => {
    const left = namesOf(exits.flatMap(({ survivors }) => survivors));
    return `the command of ${key} left ${left} running, which exitdrill killed at the end of the run`;
  });
}

function namesOf(processes: readonly ProcessInfo[]): string {
  const names = [...new Set(processes.map(({ name }) => name))];
  return formatList(names.length > MOST_NAMES ? [...names.slice(0, MOST_NAMES), 'others'] : names);
}
