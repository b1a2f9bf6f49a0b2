import { formatDuration, pluralise } from '../../../core/primitives/format.js';
import { limitRanOut } from '../../../judge/waiting.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { LEAST_SILENCE_MS, silentSockets } from '../websockets.js';

export const websocketNeverReplies: ProcessRule = {
  severity: 'error',
  title: 'A WebSocket opens, and none of its messages gets a reply',
  cause: 'The worker does not understand the message, its reply lacks the expected text, or nothing reads the socket.',
  fix: 'Send a message that the worker answers promptly (--message and --reply; in a file, messages under load), or fix the worker.',
  detail:
    `Found when a WebSocket had no reply at all, though its first message waited for ${LEAST_SILENCE_MS} ms or more, and for ` +
    'twice as long as the first message of any other. Time in which the worker was frozen does not count, nor does a WebSocket that met the outage of a service.',
  margin({ history }) {
    const [longest] = silentSockets(history);
    return longest && limitRanOut(longest.fromMs, longest.toMs, 'while a message waited for its reply');
  },
  countedIn: ['messagesUnanswered'],

  detect({ history }) {
    const silent = silentSockets(history);
    return (
      silent[0] &&
      `${pluralise(silent.length, 'WebSocket')} had no reply to any message, in up to ${formatDuration(silent[0].waitedMs)}.`
    );
  },
};
