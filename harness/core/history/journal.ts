import type { EventOf, EventType, HistoryEvent, Sink } from './events.js';

function rethrow(error: unknown): never {
  throw error;
}

/** Records events as they happen. The parts of a run react to each other by listening to the journal. */
export class Journal {
  readonly #sink: Sink;
  readonly #listeners = new Map<EventType, readonly Sink[]>();
  readonly #failed: (error: unknown) => void;
  #ended = false;

  /** `failed` is given whatever the sink, a listener or a guarded action throws, and must end the run. */
  constructor(sink: Sink, failed: (error: unknown) => void = rethrow) {
    this.#sink = sink;
    this.#failed = failed;
  }

  get ended(): boolean {
    return this.#ended;
  }

  /** What happens after `ended` is clean-up, and counts toward nothing. */
  record(event: HistoryEvent): void {
    if (this.#ended) return;
    this.#ended = event.type === 'ended';
    try {
      this.#sink(event);
      for (const listener of this.#listeners.get(event.type) ?? []) listener(event);
    } catch (error) {
      this.#failed(error);
    }
  }

  /** Passes an unfinished log line to the listeners, and stores nothing. The line is recorded, masked, once it is complete. */
  announce(event: EventOf<'logged'>): void {
    if (this.#ended) return;
    for (const listener of this.#listeners.get(event.type) ?? []) listener({ ...event, announced: true });
  }

  /** Wraps a callback from the event loop, so that a throw ends the run rather than the whole process. */
  guarded<Parameters extends unknown[]>(
    action: (...parameters: Parameters) => void,
  ): (...parameters: Parameters) => void {
    return (...parameters) => {
      try {
        action(...parameters);
      } catch (error) {
        this.#failed(error);
      }
    };
  }

  /** Returns the function that stops listening. */
  on<Type extends EventType>(type: Type, listener: (event: EventOf<Type>) => void): () => void {
    const sink = listener as unknown as Sink;
    const others = (): Sink[] => (this.#listeners.get(type) ?? []).filter((each) => each !== sink);
    this.#listeners.set(type, [...others(), sink]);
    return () => this.#listeners.set(type, others());
  }
}
