import { seededRandom } from '../../core/primitives/random.js';
import type { ModelWorld } from '../../core/world/world.js';
import type { QueuePlan } from './plan.js';

export interface Message {
  readonly id: number;
  /** The id under which a site first sent the message. */
  readonly origin: number;
  readonly key: number;
  /** The message's position among those of its key, from 1. */
  readonly sequence: number;
  readonly sentMs: number;
  /** How often the message has been put back as a dead letter. */
  readonly putBack: number;
  /** How many more times the message fails before it succeeds. */
  failuresLeft: number;
  attempts: number;
}

/** Makes the messages, and records their way to the queue. */
export class Sender {
  readonly #world: ModelWorld;
  readonly #plan: QueuePlan;
  readonly #random: () => number;
  readonly #sequences = new Map<number, number>();
  #nextId = 1;

  constructor(world: ModelWorld, plan: QueuePlan) {
    this.#world = world;
    this.#plan = plan;
    this.#random = seededRandom(plan.messages.seed);
  }

  /** All sites send at once. `arrived` gets the night's messages, in the order of their making, when the last is acknowledged. */
  sendNight(arrived: (messages: Message[]) => void): void {
    const { clock, journal } = this.#world;
    const { sites, queue, workarounds } = this.#plan;
    const sentMs = clock.nowMs();
    const uploads = sites.map((site) => ({
      site,
      messages: Array.from({ length: site.messages }, () => this.#make(sentMs)),
    }));
    const all = uploads.flatMap(({ messages }) => messages);
    // The draws for failures come after all those for keys.
    for (const message of all) message.failuresLeft = this.#drawFailures();

    const copied = workarounds.durableCopy || undefined;
    let onTheirWay = uploads.length;
    for (const { site, messages } of uploads) {
      const keys = messages.map(({ key }) => key);
      const firstId = messages[0]?.id ?? 0;
      journal.record({ type: 'messages-sent', atMs: sentMs, site: site.name, firstId, keys, copied });
      clock.after(2 * site.oneWayMs + queue.acceptMs, () => {
        const count = messages.length;
        journal.record({ type: 'messages-accepted', atMs: clock.nowMs(), site: site.name, count, sentMs });
        if (--onTheirWay === 0) arrived(all);
      });
    }
  }

  /** Resends messages under new ids, with their attempts reset. */
  sendAgain(messages: readonly Message[], again: 'put-back' | 'restored'): Message[] {
    const sentMs = this.#world.clock.nowMs();
    const firstId = this.#nextId;
    const keys = messages.map(({ key }) => key);
    const origins = messages.map(({ origin }) => origin);
    this.#world.journal.record({ type: 'messages-sent', atMs: sentMs, again, firstId, keys, origins });
    return messages.map((old) => ({
      ...old,
      id: this.#nextId++,
      sentMs,
      attempts: 0,
      putBack: old.putBack + Number(again === 'put-back'),
    }));
  }

  #make(sentMs: number): Message {
    const id = this.#nextId++;
    const key = Math.floor(this.#random() * this.#plan.messages.keys);
    const sequence = (this.#sequences.get(key) ?? 0) + 1;
    this.#sequences.set(key, sequence);
    return { id, origin: id, key, sequence, sentMs, putBack: 0, failuresLeft: 0, attempts: 0 };
  }

  #drawFailures(): number {
    const { failureRate, mostAttempts } = this.#plan.messages;
    let failures = 0;
    while (failures + 1 < mostAttempts && this.#random() < failureRate) failures++;
    return failures;
  }
}

export const idsOf = (messages: readonly Message[]): number[] => messages.map(({ id }) => id);
