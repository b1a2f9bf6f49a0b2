import { signal as signalName } from '../../experiment/schema/values.js';
import type { ActionKind } from '../action.js';
import { type Blow, strike, targetKey } from '../strike.js';

const keys = { target: targetKey, signal: signalName.optional() };

export const signal: ActionKind<typeof keys, Blow> = {
  keys,
  needs: { signal: 'SIGHUP' },
  plan: ({ signal = 'SIGHUP', target = 'main' }) => ({ signal, target, reason: 'signal' }),
  // The run waits for the exit of a doomed process in any case.
  act: (blow, replica, _, done) => strike(replica, blow, done, () => done()),
};

export const kill: ActionKind<Pick<typeof keys, 'target'>, Blow> = {
  keys: { target: targetKey },
  plan: ({ target = 'main' }) => ({ signal: 'SIGKILL', target, reason: 'kill' }),
  act: signal.act,
};
