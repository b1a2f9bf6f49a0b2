import type { EventOf } from '../../core/history/events.js';
import type { History } from '../../core/history/history.js';

type Reload = EventOf<'reload-ended'>;

/** The reloads that the worker survived with its processes unreplaced. A server of one process has none to replace. */
export function reloadsWithoutReplacement(history: History): Record<'ofWorkers' | 'inOneProcess', Reload[]> {
  const all = history
    .all('reload-ended')
    .filter(
      ({ replaced, generation, atMs }) =>
        !replaced && atMs < (history.generations[generation - 1]?.exit?.atMs ?? Infinity),
    );
  const isOneProcess = ({ generation, beganMs, kept }: Reload): boolean => {
    const before = history
      .all('surveyed')
      .findLast(({ atMs, processes }) => atMs <= beganMs && processes.some((each) => each.generation === generation));
    return kept === 0 && before?.processes.filter((each) => each.generation === generation).length === 1;
  };
  return { ofWorkers: all.filter((reload) => !isOneProcess(reload)), inOneProcess: all.filter(isOneProcess) };
}

export const UNSEEN_RELOAD =
  'whether the reload took effect: the server is one process, so only its own log can show that';

export const reloadNotices = (history: History): string[] =>
  reloadsWithoutReplacement(history).inOneProcess.length > 0 ? [`exitdrill cannot see ${UNSEEN_RELOAD}`] : [];
