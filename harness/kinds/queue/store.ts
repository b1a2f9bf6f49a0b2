import type { EventOf } from '../../core/history/events.js';
import type { QueuePlan } from './plan.js';
import { idsOf, type Message } from './sender.js';

interface KeyState {
  /** The highest sequence number that has been written. */
  written: number;
  arrivals: number;
  /** Messages that wait for an earlier message, by sequence number. */
  held?: Map<number, Message>;
}

/** Applies messages to the store: directly, through a sequence check, or through a reorder buffer. */
export class Store {
  readonly #buffers: boolean;
  readonly #checks: boolean;
  readonly #keys = new Map<number, KeyState>();
  #arrivals = 0;

  constructor({ bufferWaitMs, sequenceCheck }: QueuePlan['workarounds']) {
    this.#buffers = bufferWaitMs !== undefined;
    this.#checks = sequenceCheck;
  }

  /** The ids written now, in order. Undefined without a workaround, when they are simply the given messages. */
  apply(messages: readonly Message[]): number[] | undefined {
    return this.#buffers || this.#checks ? idsOf(messages.flatMap((message) => this.#admit(message))) : undefined;
  }

  /** Writes the buffered messages whose predecessor never came, and returns the workarounds' costs. */
  close(): Omit<EventOf<'store-closed'>, 'type' | 'atMs'> {
    const states = [...this.#keys.values()];
    return {
      written: idsOf(states.flatMap(({ held }) => [...(held?.values() ?? [])].sort((a, b) => a.sequence - b.sequence))),
      stateWrites: this.#buffers ? this.#arrivals : 0,
      bufferedKeys: this.#buffers ? states.filter(({ arrivals }) => arrivals > 1).length : 0,
      sequenceChecks: this.#checks ? this.#arrivals : 0,
    };
  }

  #admit(message: Message): Message[] {
    const state = this.#keys.get(message.key) ?? { written: 0, arrivals: 0 };
    this.#keys.set(message.key, state);
    this.#arrivals++;
    state.arrivals++;
    if (message.sequence <= state.written) return [];
    if (this.#buffers && message.sequence > state.written + 1) {
      state.held = (state.held ?? new Map()).set(message.sequence, message);
      return [];
    }
    const released: Message[] = [];
    for (let next: Message | undefined = message; next; next = state.held?.get(state.written + 1)) {
      state.held?.delete(next.sequence);
      state.written = next.sequence;
      released.push(next);
    }
    return released;
  }
}
