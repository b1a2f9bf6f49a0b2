import type { EventOf, EventType, Sink } from './events.js';

const FIRST_LINES = 20_000;
/** Before and after each event of note, and at the end. */
const LINES_ROUND = 200;
/** Each sort of event has its own share, so that a flood of losses leaves room for the lines round a signal. */
const MOST_LINES_ROUND = { process: 15_000, loss: 5000 } as const;

type Occasion = keyof typeof MOST_LINES_ROUND;

const OCCASIONS: Partial<Record<EventType, Occasion>> = {
  signalled: 'process',
  exited: 'process',
  dropped: 'loss',
  rejected: 'loss',
};

/** Bounds an endless log. It keeps the start, the end, and the lines round signals, exits and losses. Each service has its own cap. */
export function withLogCap(sink: Sink): Sink {
  const logs = new Map<string | undefined, CappedLog>();
  return (event) => {
    if (event.type === 'logged') {
      const log = logs.get(event.service) ?? new CappedLog(sink);
      logs.set(event.service, log);
      log.add(event);
      return;
    }
    const occasion = OCCASIONS[event.type === 'service' ? event.event.type : event.type];
    if (occasion) for (const log of logs.values()) log.keepRound(occasion);
    if (event.type === 'ended') for (const log of logs.values()) log.flush();
    sink(event);
  };
}

class CappedLog {
  readonly #sink: Sink;
  readonly #left: Record<Occasion, number> = { ...MOST_LINES_ROUND };
  /** The latest lines, which are stored only if something happens soon. */
  readonly #held: EventOf<'logged'>[] = [];
  /** How many more lines are stored as they come. */
  #open = FIRST_LINES;
  #skipped = 0;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  add(line: EventOf<'logged'>): void {
    if (this.#open > 0) {
      this.#open--;
      this.#sink(line);
    } else if (this.#held.push(line) > LINES_ROUND) {
      this.#held.shift();
      this.#skipped++;
    }
  }

  keepRound(occasion: Occasion): void {
    const more = Math.max(0, LINES_ROUND - this.#open);
    if (this.#held.length + more > this.#left[occasion]) return;
    this.#left[occasion] -= this.#held.length + more;
    this.#open += more;
    this.flush();
  }

  flush(): void {
    const [first] = this.#held;
    if (first && this.#skipped > 0)
      this.#sink({ type: 'log-skipped', atMs: first.atMs, lines: this.#skipped, service: first.service });
    this.#skipped = 0;
    for (const line of this.#held.splice(0)) this.#sink(line);
  }
}
