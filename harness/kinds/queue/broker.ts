import { seededRandom, shuffled } from '../../core/primitives/random.js';
import type { ModelWorld } from '../../core/world/world.js';
import type { QueuePlan } from './plan.js';
import { idsOf, type Message } from './sender.js';

export interface BrokerObserver {
  /** Called when a batch may be available, or the last message may have ended. */
  changed(): void;
  deadLettered(messages: readonly Message[]): void;
  expired(messages: readonly Message[]): void;
}

/** First in, first out, without the cost of shifting a long array. */
class Fifo {
  #messages: Message[] = [];
  #head = 0;

  get length(): number {
    return this.#messages.length - this.#head;
  }

  add(messages: readonly Message[]): void {
    for (const message of messages) this.#messages.push(message);
  }

  take(count: number): Message[] {
    const taken = this.#messages.slice(this.#head, this.#head + count);
    this.#head += taken.length;
    if (this.length === 0) [this.#messages, this.#head] = [[], 0];
    return taken;
  }
}

/** The queue, with its limits on batches, attempts, retention and order. */
export class Broker {
  /** Messages that have not ended, wherever they are. */
  remaining = 0;

  readonly #world: ModelWorld;
  readonly #limits: QueuePlan['queue'];
  readonly #observer: BrokerObserver;
  readonly #random: () => number;
  /** A batch never mixes fresh and returned messages, so that calls for first deliveries can be counted. */
  readonly #fresh = new Fifo();
  readonly #returned = new Fifo();
  readonly #sweepsMs = new Set<number>();
  /** Batches of a consumer that crashed, which are not on offer again yet. */
  #abandoned = 0;

  constructor(world: ModelWorld, limits: QueuePlan['queue'], observer: BrokerObserver) {
    this.#world = world;
    this.#limits = limits;
    this.#observer = observer;
    this.#random = seededRandom(limits.shuffle?.seed ?? 0);
  }

  /** Adds messages that were sent together. */
  offer(messages: readonly Message[]): void {
    const [first] = messages;
    if (!first) return;
    const { shuffle } = this.#limits;
    this.remaining += messages.length;
    this.#fresh.add(shuffle ? shuffled(messages, shuffle.within, this.#random) : messages);
    const sweepMs = this.#expiresMs(first);
    if (!this.#sweepsMs.has(sweepMs) || sweepMs <= this.#world.clock.nowMs())
      this.#world.clock.at(sweepMs, () => this.#sweep());
    this.#sweepsMs.add(sweepMs);
  }

  /** An ordered queue lets nothing past a message that has to be delivered again. */
  take(): Message[] {
    const ordered = !this.#limits.shuffle;
    if (ordered && this.#abandoned > 0) return [];
    const fifo = this.#returned.length > 0 && (ordered || this.#fresh.length === 0) ? this.#returned : this.#fresh;
    return fifo.take(this.#limits.batch);
  }

  /** The batch is acknowledged, but for `unfinished`. */
  settle(batch: readonly Message[], unfinished: readonly Message[]): void {
    this.remaining -= batch.length - unfinished.length;
    const spent = unfinished.filter(({ attempts }) => attempts >= this.#limits.attempts);
    this.#returned.add(this.#unexpired(unfinished.filter(({ attempts }) => attempts < this.#limits.attempts)));
    if (spent.length > 0) {
      this.remaining -= spent.length;
      this.#world.journal.record({ type: 'dead-lettered', atMs: this.#world.clock.nowMs(), ids: idsOf(spent) });
      this.#observer.deadLettered(spent);
    }
    this.#observer.changed();
  }

  /** Redelivers a crashed consumer's whole batch after `redeliverAfter`. */
  abandon(batch: readonly Message[]): void {
    this.#abandoned++;
    this.#world.clock.after(this.#limits.redeliverAfterMs, () => {
      this.#abandoned--;
      this.settle(batch, batch);
    });
  }

  /** The time of the first sweep at which the message is strictly older than the retention. */
  #expiresMs({ sentMs }: Message): number {
    const { retentionMs, sweepMs } = this.#limits;
    return (Math.floor((sentMs + retentionMs) / sweepMs) + 1) * sweepMs;
  }

  #sweep(): void {
    for (const fifo of [this.#returned, this.#fresh]) fifo.add(this.#unexpired(fifo.take(Infinity)));
    this.#observer.changed();
  }

  #unexpired(messages: readonly Message[]): readonly Message[] {
    const atMs = this.#world.clock.nowMs();
    const expired = messages.filter((message) => this.#expiresMs(message) <= atMs);
    if (expired.length === 0) return messages;
    this.remaining -= expired.length;
    this.#world.journal.record({ type: 'expired', atMs, ids: idsOf(expired) });
    this.#observer.expired(expired);
    return messages.filter((message) => this.#expiresMs(message) > atMs);
  }
}
