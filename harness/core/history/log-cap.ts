import { pluralise } from '../primitives/format.js';
import type { EventOf, EventType, Sink } from './events.js';
import { beginsTrace } from './traces.js';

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

/** The file in a run's folder that has the output of a service, or of everything. */
export const logFileOf = (service?: string): string =>
  service === undefined ? 'worker.log' : `service-${service}.log`;

export const leftOutMark = (lines: number): string => `[exitdrill left out ${pluralise(lines, 'line')} here]`;

/**
 * Bounds an endless log. It keeps the start, the end, and the lines round signals, exits and losses, with the start of the
 * last stack trace before each. Each service has its own cap.
 */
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
  /** The first lines of the last trace that was too early or too long to be held. */
  #trace: { readonly skippedBefore: number; readonly lines: EventOf<'logged'>[] } = { skippedBefore: 0, lines: [] };

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  add(line: EventOf<'logged'>): void {
    if (this.#open > 0) {
      this.#open--;
      this.#sink(line);
    } else if (this.#held.push(line) > LINES_ROUND) {
      this.#letGo(this.#held.shift() as EventOf<'logged'>);
    }
  }

  keepRound(occasion: Occasion): void {
    const more = Math.max(0, LINES_ROUND - this.#open);
    const cost = this.#trace.lines.length + this.#held.length + more;
    if (cost > this.#left[occasion]) return;
    this.#left[occasion] -= cost;
    this.#open += more;
    this.flush();
  }

  flush(): void {
    this.#store(this.#trace.lines, this.#trace.skippedBefore);
    this.#store(this.#held.splice(0), this.#skipped);
    this.#trace = { skippedBefore: 0, lines: [] };
    this.#skipped = 0;
  }

  #letGo(event: EventOf<'logged'>): void {
    const { lines, skippedBefore } = this.#trace;
    if (beginsTrace(event.line, this.#held[0]?.line)) {
      this.#trace = { skippedBefore: skippedBefore + lines.length + this.#skipped, lines: [event] };
      this.#skipped = 0;
    } else if (lines.length > 0 && lines.length < LINES_ROUND) lines.push(event);
    else this.#skipped++;
  }

  #store([first, ...rest]: readonly EventOf<'logged'>[], skippedBefore: number): void {
    if (!first) return;
    if (skippedBefore > 0)
      this.#sink({ type: 'log-skipped', atMs: first.atMs, lines: skippedBefore, service: first.service });
    for (const line of [skippedBefore > 0 ? { ...first, skippedBefore } : first, ...rest]) this.#sink(line);
  }
}
