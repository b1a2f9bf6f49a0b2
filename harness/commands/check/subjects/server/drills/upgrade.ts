import { isHttp2 } from '../../../../../core/history/events.js';
import { mapDefined } from '../../../../../core/primitives/amounts.js';
import type { ServerDrill } from '../server-drill.js';
import { AWAIT_GRACE } from './shared/follow-ups.js';
import { HELD_OPEN, streamSpec } from './shared/parts.js';

export const upgrade: ServerDrill = {
  name: 'upgrade',
  group: 'stop',
  description: 'The stop signal, with a WebSocket open.',
  option: { given: ({ upgrade }) => upgrade, usage: '--upgrade PATH', tries: 'an open WebSocket' },
  skipAfter: HELD_OPEN,
  unfitFor: ({ protocol }) =>
    isHttp2(protocol)
      ? `a WebSocket needs HTTP/1.1: check again with --protocol ${protocol === 'h2' ? 'https' : 'http'}`
      : undefined,
  spec(timings, target) {
    const messages = mapDefined(target.message, (text) => ({ text, reply: target.reply }));
    return streamSpec(timings, target, 'websocket', target.upgrade, messages);
  },
  followUps: [AWAIT_GRACE],
  advice: 'Check that --upgrade names a WebSocket route',
  couldShow: (code, history) => code !== 'websocket-messages-lost' || history.all('message-replied').length > 0,
  notTried: (history, { load }) => [
    history.all('message-replied').length === 0 &&
      `messages during the stop (${load[0]?.messages ? 'none got a reply' : '--message TEXT'})`,
  ],
};
