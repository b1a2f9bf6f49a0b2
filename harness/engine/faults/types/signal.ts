import { signal as signalName } from '../../../core/config/scalars.js';
import { sourceOfStep } from '../../../core/world/steps.js';
import type { FaultType } from '../fault-type.js';
import { killAndRewind } from '../shared/crash.js';
import { atOnceKey, type SignalPlan, sendSignal, targetKey } from '../shared/send-signal.js';

const keys = { target: targetKey, signal: signalName.optional() };

export const signal: FaultType<typeof keys, SignalPlan> = {
  keys,
  requiredKeys: { signal: 'SIGHUP' },
  plan: ({ signal = 'SIGHUP', target = 'main' }) => ({ signal, target, reason: 'signal' }),
  signalReason: 'signal',
  endsWorker: ({ signal }) => /^SIG(TERM|INT|QUIT|KILL)$/.test(signal),
  // No need to wait for the exit: the run stays open while a SIGKILL is pending.
  inject: (signalPlan, replica, _, done) => sendSignal(replica, signalPlan, done, () => done()),
};

const killKeys = { target: targetKey, atOnce: atOnceKey };

export const kill: FaultType<typeof killKeys, SignalPlan> = {
  keys: killKeys,
  plan: ({ target = 'main', atOnce }) => ({ signal: 'SIGKILL', target, reason: 'kill', atOnce }),
  signalReason: 'kill',
  endsWorker: () => true,
  fitsDiskStep: true,
  endsHold: true,
  inject: (signalPlan, replica, context, done, { service, held }) => {
    if (held && sourceOfStep(held.label) === 'disk')
      return killAndRewind({ crash: 'kill', atOnce: signalPlan.atOnce }, replica, context, held, done);
    const ended = (failure?: string | null): void => {
      if (service === undefined && !failure) held?.abandon();
      else held?.release();
      done(failure);
    };
    sendSignal(replica, signalPlan, ended, () => ended());
  },
};
