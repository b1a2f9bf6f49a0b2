import { mapDefined } from '../../../core/primitives/amounts.js';
import { formatDuration, pluralise } from '../../../core/primitives/format.js';
import { limitRanOut } from '../../../judge/waiting.js';
import type { ProcessRule } from '../../shared/process/evidence.js';

export const reloadIgnored: ProcessRule = {
  severity: 'error',
  title: 'The reload signal does not replace the workers',
  cause: 'The signal is ignored, or does not reach the master, or the old workers never leave.',
  fix: 'Send the signal that the manual names, to the master itself. Have it start new workers and stop the old ones.',
  detail:
    'Found when the processes are the same after a `reload` fault as before, or old workers stay beside the new ones. A ' +
    'server that reloads inside one process looks the same from outside: use --ignore reload-ignored for it.',

  margin: ({ history }) =>
    mapDefined(
      history.all('reload-ended').find(({ replaced }) => !replaced),
      ({ beganMs, atMs }) => limitRanOut(beganMs, atMs, 'during the reload'),
    ),
  detect({ history }) {
    const reload = history
      .all('reload-ended')
      .find(
        ({ replaced, generation, atMs }) =>
          !replaced && atMs < (history.generations[generation - 1]?.exit?.atMs ?? Infinity),
      );
    if (!reload) return undefined;
    const { started, ended, kept, atMs, beganMs } = reload;
    const change =
      started + ended === 0
        ? 'no process had started or ended'
        : `${pluralise(started, 'process', 'processes')} had started and ${ended} had ended${kept > 0 ? `, and ${pluralise(kept, 'old worker was', 'old workers were')} still there` : ''}`;
    return `${formatDuration(atMs - beganMs)} after the reload signal, ${change}.`;
  },
};
