import { pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { isAdvanceNotice } from './shared/goaway.js';

export const goawayRace: ProcessRule = {
  severity: 'note',
  title: 'A stream that is sent just as the worker sends GOAWAY is refused',
  cause: 'The first GOAWAY already names the last stream, while others are on their way. Many correct servers do this.',
  fix: 'Send GOAWAY in two steps: first with the last stream id 2^31-1, and after a PING has returned, with the real one.',
  detail:
    'Found when a GOAWAY refuses open streams, and no earlier one had told the client to stop. The worker never began them, ' +
    'so they are safe to send again, and most clients do that by themselves. exitdrill does so only with load.retries.',
  needs: 'stop-signal',
  detect({ history }) {
    const warned = new Set(
      history
        .all('goaway')
        .filter(isAdvanceNotice)
        .map(({ connection }) => connection),
    );
    const raced = new Set(
      history.all('goaway').flatMap(({ connection, refused }) => (warned.has(connection) ? [] : refused)),
    );
    if (raced.size === 0) return undefined;
    const refused = history.requests.filter(({ id, cause }) => cause === 'refused-stream' && raced.has(id));
    return (
      refused.first &&
      `${pluralise(refused.length, 'stream was', 'streams were')} under way as GOAWAY was sent, and refused.`
    );
  },
};
