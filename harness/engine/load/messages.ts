import type { Cancellable } from '../../core/world/clock.js';
import type { ExchangeObserver } from '../../core/world/protocol.js';
import { recordNow } from '../../core/world/record-now.js';
import type { World } from '../../core/world/world.js';
import { compile } from './placeholders.js';

export interface MessagesPlan {
  readonly text: string;
  readonly intervalMs: number;
  /** Text that a reply contains. */
  readonly reply: string;
}

export interface Conversation extends Required<Pick<ExchangeObserver, 'upgraded'>> {
  /** The code with which the server closed the socket, if it has. */
  closeCode(): number | undefined;
  stop(): void;
}

/** `{n}` is the only placeholder of a message. */
const numbered = (text: string, n: number): string =>
  String(compile(text, (name) => (name === 'n' ? String(n) : undefined)));

/** Records how a WebSocket is closed. With a plan, sends messages until `stop`, and records each and its reply. */
export function converse(world: Pick<World, 'clock' | 'journal'>, id: number, plan?: MessagesPlan): Conversation {
  let timer: Cancellable | undefined;
  let closeCode: number | undefined;
  let [sent, replied] = [0, 0];
  return {
    upgraded(send) {
      const sendNext = (): void => {
        if (!plan || !send(numbered(plan.text, sent + 1))) return;
        sent++;
        recordNow(world, 'message-sent', { id });
        timer = world.clock.after(plan.intervalMs, sendNext);
      };
      // The first message waits too, so that a greeting is not taken for its reply.
      timer = plan && world.clock.after(plan.intervalMs, sendNext);
      return {
        message(text) {
          if (replied === sent || !text.includes(plan?.reply ?? '')) return;
          replied++;
          recordNow(world, 'message-replied', { id });
        },
        closed(code) {
          closeCode = code;
          recordNow(world, 'websocket-closed', { id, code });
        },
      };
    },
    closeCode: () => closeCode,
    stop: () => timer?.cancel(),
  };
}
