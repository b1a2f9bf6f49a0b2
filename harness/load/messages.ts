import type { Cancellable } from '../world/clock.js';
import type { ExchangeObserver } from '../world/protocol.js';
import type { World } from '../world/world.js';

export interface MessagesPlan {
  readonly text: string;
  readonly intervalMs: number;
  /** Text that a reply contains. */
  readonly reply: string;
}

export interface Conversation extends Required<Pick<ExchangeObserver, 'upgraded'>> {
  stop(): void;
}

/** Records how a WebSocket is closed. With a plan, sends messages until `stop`, and records each and its reply. */
export function converse(
  { clock, journal }: Pick<World, 'clock' | 'journal'>,
  id: number,
  plan?: MessagesPlan,
): Conversation {
  let timer: Cancellable | undefined;
  let [sent, replied] = [0, 0];
  return {
    upgraded(send) {
      const sendNext = (): void => {
        if (!plan || !send(plan.text.replaceAll('{n}', String(sent + 1)))) return;
        sent++;
        journal.record({ type: 'message-sent', atMs: clock.nowMs(), id });
        timer = clock.after(plan.intervalMs, sendNext);
      };
      // The first message waits too, so that a greeting is not taken for its reply.
      timer = plan && clock.after(plan.intervalMs, sendNext);
      return {
        message(text) {
          if (replied === sent || !text.includes(plan?.reply ?? '')) return;
          replied++;
          journal.record({ type: 'message-replied', atMs: clock.nowMs(), id });
        },
        closed: (code) => journal.record({ type: 'websocket-closed', atMs: clock.nowMs(), id, code }),
      };
    },
    stop: () => timer?.cancel(),
  };
}
