import { formatDuration } from '../../../core/primitives/format.js';
import { limitRanOut } from '../../../judge/waiting.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { stalledStops, stopsIn } from './shared/stops.js';

export const signalLostAtStart: ProcessRule = {
  severity: 'error',
  title: 'A stop signal during start-up is forgotten, and the worker runs on until it is killed',
  cause: 'The handler finds nothing to close yet, or the worker ignores the signal during start-up or always.',
  fix: 'Remember the signal. Exit at once if nothing has started yet, and otherwise check the flag when start-up ends.',
  detail:
    'Found when the stop signal came before the worker listened, and the worker then began to listen and had to be ' +
    'killed. A rollback or a scale-down during a deploy sends just such a signal.',
  recipeIn: ['Node', 'Next.js', 'NestJS', 'Python', 'uWSGI', 'Go', 'Ruby', 'Java'],
  // The start itself may have been slow. What counts is the time for which the worker listened.
  margin(evidence) {
    const late = stopsIn(evidence).find(
      ({ generation, signal }) => signal.atMs < (generation.listeningMs ?? -Infinity),
    )?.generation;
    return (
      late &&
      limitRanOut(late.listeningMs ?? 0, (late.exit ?? late.overdue)?.atMs ?? 0, 'after the worker began to listen')
    );
  },
  hides: { 'never-exits': 'coarser', 'signal-not-forwarded': 'coarser', 'pid-1-ignores-signal': 'coarser' },
  needs: 'stop',

  // No program can handle a signal that comes before its first line has run.
  adviceFor: ({ history }) =>
    history.generations.some(({ pid1 }) => pid1)
      ? {
          severity: 'warning',
          cause: 'As PID 1, the worker loses any signal that comes before it has a handler. Or the handler forgets it.',
          fix: 'Install the handler first of all, and remember the signal. Only an init such as tini closes the gap before that.',
        }
      : undefined,
  countedIn: ['graceKills'],

  detect(evidence) {
    for (const { generation, signal, stall } of stalledStops(evidence)) {
      const { listeningMs = -Infinity, spawnedMs } = generation;
      if (stall.heldBy === 'listener' && signal.atMs < listeningMs)
        return `${signal.signal} came ${formatDuration(signal.atMs - spawnedMs)} into the start. The worker began to listen ${formatDuration(listeningMs - signal.atMs)} later, ${stall.description}.`;
    }
    return undefined;
  },
};
