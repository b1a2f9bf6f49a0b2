import { mapDefined } from '../../../core/primitives/amounts.js';
import { formatDuration, pluralise } from '../../../core/primitives/format.js';
import { limitRanOut } from '../../../judge/waiting.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { reloadsWithoutReplacement } from '../reloads.js';

export const reloadIgnored: ProcessRule = {
  severity: 'warning',
  title: 'The reload signal does not replace the workers',
  cause: 'The signal is ignored or does not reach the master, or the reload failed, or the server reloads in place.',
  fix: "Send the signal that the manual names to the master itself, and read the worker's log for the outcome.",
  detail:
    'Found when a server of several processes has the same ones after a `reload` fault, or old workers stay beside the new ones.',

  margin: ({ history }) =>
    mapDefined(reloadsWithoutReplacement(history).ofWorkers[0], ({ beganMs, atMs }) =>
      limitRanOut(beganMs, atMs, 'during the reload'),
    ),
  adviceFor: ({ history }) =>
    reloadsWithoutReplacement(history).ofWorkers[0]?.kept
      ? {
          cause: 'The old workers were not told to stop, or are still draining.',
          fix: 'Have the master stop the old workers, with a time limit on their drain.',
        }
      : undefined,
  detect({ history }) {
    const [reload] = reloadsWithoutReplacement(history).ofWorkers;
    if (!reload) return undefined;
    const { started, ended, kept, atMs, beganMs } = reload;
    const change =
      started + ended === 0
        ? 'no process had started or ended'
        : `${pluralise(started, 'process', 'processes')} had started and ${ended} had ended${kept > 0 ? `, and ${pluralise(kept, 'old worker was', 'old workers were')} still there` : ''}`;
    return `${formatDuration(atMs - beganMs)} after the reload signal, ${change}.`;
  },
};
