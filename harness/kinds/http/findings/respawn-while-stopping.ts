import type { ProcessInfo } from '../../../core/history/events.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { nameProcesses } from '../../shared/process/findings/shared/surveys.js';
import { surveyOf } from './shared/stop-surveys.js';
import { marginOfStall, stalledStops } from './shared/stops.js';

export const respawnWhileStopping: ProcessRule = {
  severity: 'error',
  title: 'The master replaces the workers that it has just stopped',
  cause: 'The master starts a new worker for one that exits, even during a stop.',
  fix: 'Set a flag on the stop signal, before the workers are told, and start no worker once it is set.',
  detail:
    'Found when a child ends after the stop signal, another of the same name starts, and that one is still there when the ' +
    'grace ends. The new worker never got the signal, so the stop always ends in SIGKILL.',
  fixIn: {
    Node: "In cluster.on('exit'), fork only if the stop signal has not come.",
    'Shell wrappers': 'Replace the restart loop with `exec server`.',
  },
  recipeIn: ['uWSGI'],
  margin: marginOfStall,
  hides: { 'never-exits': 'coarser', 'signal-not-forwarded': 'coarser' },
  needs: 'stop',
  countedIn: ['graceKills'],

  detect(evidence) {
    const { history } = evidence;
    for (const { generation, processes: before, stall } of stalledStops(evidence)) {
      const after = surveyOf(generation, history, 'deadline', generation.exit?.atMs ?? history.endMs)?.processes ?? [];
      const lacking = (list: readonly ProcessInfo[], other: readonly ProcessInfo[]): ProcessInfo[] =>
        list.filter(({ pid }) => !other.some((each) => each.pid === pid));
      // A loop in a shell pauses with `sleep`, which is no worker.
      const ended = lacking(before, after).filter(({ name }) => name !== 'sleep');
      const fresh = lacking(after, before).filter(({ name }) => ended.some((each) => each.name === name));
      if (fresh.length > 0)
        return `After the signal, ${nameProcesses(ended)} ended and ${nameProcesses(fresh)} started. The master ${stall.description}.`;
    }
    return undefined;
  },
};
