import type { EventOf, EventType, HistoryEvent, Sink } from './events.js';

/** The history as it happens. The parts of a run record to it, and react to each other through it. */
export class Journal {
  readonly #sink: Sink;
  readonly #listeners = new Map<EventType, readonly Sink[]>();
  #ended = false;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  get ended(): boolean {
    return this.#ended;
  }

  /** What happens after `ended` is clean-up, and counts toward nothing. */
  record(event: HistoryEvent): void {
    if (this.#ended) return;
    this.#ended = event.type === 'ended';
    this.#sink(event);
    for (const listener of this.#listeners.get(event.type) ?? []) listener(event);
  }

  /** Returns the function that stops listening. */
  on<Type extends EventType>(type: Type, listener: (event: EventOf<Type>) => void): () => void {
    const sink = listener as unknown as Sink;
    const others = (): Sink[] => (this.#listeners.get(type) ?? []).filter((each) => each !== sink);
    this.#listeners.set(type, [...others(), sink]);
    return () => this.#listeners.set(type, others());
  }
}
