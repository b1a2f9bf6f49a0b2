import { pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { stopLosses } from './shared/stop-losses.js';

export const closeRace: ProcessRule = {
  severity: 'note',
  title: 'A connection that is made just as the listener closes is reset',
  cause:
    'The kernel completed the connection, and the listener closed before the worker accepted it. Correct servers do this too.',
  fix: 'Nothing in the worker can close this gap. Stop routing to it before the signal, with a pre-stop wait.',
  detail:
    'Found when a request that arrived with or after the signal is cut off unread. It is kept apart from in-flight-lost ' +
    '(read, then lost) and backlog-reset (queued well before the signal), because a gate on it would fail at random.',

  needs: 'stop-signal',
  adviceFor: ({ plan }) =>
    plan.supervisor.stop.preStop && {
      fix: 'Nothing in the worker can close this gap. Requests still arrived after the pre-stop hook: stop routing to the worker sooner.',
    },
  detect(evidence) {
    const { raced } = stopLosses(evidence);
    return (
      raced.first &&
      `${pluralise(raced.length, 'connection')} that arrived as the listener was closing ${raced.length === 1 ? 'was' : 'were'} cut off.`
    );
  },
};
