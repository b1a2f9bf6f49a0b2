import type { ProcessRule } from '../../shared/process/evidence.js';
import { describeStop, endedInFailure, stopsIn } from './shared/stops.js';

export const uncleanExit: ProcessRule = {
  severity: 'warning',
  title: 'A stop that loses nothing ends with a failure code',
  cause: 'The shutdown exits with a code other than 0, or something throws during the clean-up.',
  fix: "Exit with 0 after a stop that was asked for. If the code is not yours, the log's last lines may name the error.",
  detail:
    'Found when a ready worker exits on its stop signal, with no request lost, and with a code other than 0, 128 plus the ' +
    "signal's number, or one in restart.cleanExits. Dying of the stop signal itself is fine. systemd marks such a unit " +
    'as failed, and alerts on exit codes fire at every deploy.',
  timingIndependent: true,
  needs: 'stop',

  detect(evidence) {
    for (const { generation, signal, wasReady, lostWork } of stopsIn(evidence)) {
      const { exit, signals } = generation;
      const onlyStopped = signals.every(
        (each) => each === signal || each.reason === 'freeze' || each.reason === 'thaw',
      );
      if (!exit || !onlyStopped || !wasReady || lostWork) continue;
      if (endedInFailure({ generation, signal }, evidence))
        return `The worker ${describeStop({ generation, signal })}, having answered every request that it was seen to take.`;
    }
    return undefined;
  },
};
