import { group } from 'd3-array';
import { signalFor, stopSignal } from '../../../core/history/generation.js';
import { pluralise } from '../../../core/primitives/format.js';
import { tally } from '../../../core/primitives/statistics.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { SETTLED_IN_MS } from './shared/stop-losses.js';

export const websocketMessagesLost: ProcessRule = {
  severity: 'error',
  title: 'WebSocket messages that came before the stop signal never get their replies',
  cause: 'The worker closes its WebSockets while it still works on their messages, or does not reply to every message.',
  fix: 'On the stop signal, take no new messages, reply to those under way, and only then send the close frame.',
  detail:
    `Found when a WebSocket that has had replies is closed at a stop, and a message sent ${SETTLED_IN_MS} ms or more before the signal ` +
    'has none. Later messages do not count, since no server can reply to those that cross its close frame.',
  needs: 'stop',
  countedIn: ['messagesUnanswered'],
  detect({ history }) {
    const closes = new Map(history.all('websocket-closed').map((close) => [close.id, close]));
    if (closes.size === 0) return undefined;
    const sent = group(history.all('message-sent'), ({ id }) => id);
    const replies = tally(history.all('message-replied').map(({ id }) => id));
    const lost = [...history.requests.filter(({ id }) => closes.has(id) && replies.has(id))].flatMap((request) => {
      const generation = history.generationOf(request);
      const signal = generation && stopSignal(generation);
      if (!signal || request.endedMs < signal.atMs || signalFor(generation, 'grace')) return [];
      const unanswered = sent.get(request.id)?.slice(replies.get(request.id)) ?? [];
      return unanswered
        .filter(({ atMs }) => signal.atMs - atMs >= SETTLED_IN_MS)
        .map(() => ({ signal, close: closes.get(request.id) }));
    });
    return (
      lost[0] &&
      `${pluralise(lost.length, 'message')} sent before ${lost[0].signal.signal} got no reply before the WebSocket closed with ${lost[0].close?.code}.`
    );
  },
};
