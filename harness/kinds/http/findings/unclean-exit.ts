import type { Signal } from '../../../core/primitives/signals.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { describeStop, stopsIn } from './shared/stops.js';

/** Shells and the JVM report a signal as 128 plus its number. These are the numbers on Linux. */
const NUMBERS: Partial<Record<Signal, number>> = {
  SIGHUP: 1,
  SIGINT: 2,
  SIGQUIT: 3,
  SIGUSR1: 10,
  SIGUSR2: 12,
  SIGTERM: 15,
};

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
      const clean = [
        '0',
        signal.signal,
        `${128 + (NUMBERS[signal.signal] ?? -128)}`,
        ...evidence.plan.supervisor.restart.cleanExits,
      ];
      if (!clean.includes(`${exit.signal ?? exit.code}`))
        return `The worker ${describeStop({ generation, signal })}, having answered every request that it was seen to take.`;
    }
    return undefined;
  },
};
