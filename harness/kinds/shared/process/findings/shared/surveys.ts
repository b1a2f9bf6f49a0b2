import type { EventOf, ProcessInfo } from '../../../../../core/history/events.js';
import type { History } from '../../../../../core/history/history.js';
import { firstFew, formatList } from '../../../../../core/primitives/format.js';
import type { Evidence } from '../../evidence.js';

export const finalSurvey = (history: History): EventOf<'surveyed'> | undefined =>
  history.all('surveyed').findLast(({ moment }) => moment === 'end');

export function nameProcesses(processes: readonly ProcessInfo[]): string {
  const named = processes.map(({ name, pid }) => `${name} (pid ${pid})`);
  return formatList(firstFew(named, 3));
}

/** The descendants of generations that have exited, as the run ends. */
export function orphans({ history }: Evidence): ProcessInfo[] {
  const left =
    history.ending?.reason === 'complete' || history.generations.length > 1 ? finalSurvey(history)?.processes : [];
  return (left ?? []).filter(({ generation }) => history.generations[generation - 1]?.exit?.survivors);
}
