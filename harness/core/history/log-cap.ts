import { bisector } from 'd3-array';
import { pluralise } from '../primitives/format.js';
import type { EventOf, Sink } from './events.js';
import { notableLines } from './notable-lines.js';
import { beginsTrace } from './traces.js';

const FIRST_LINES = 20_000;
/** These are held, in case something happens soon. */
const LATEST_LINES = 200;
/** So are the lines since the oldest open request was sent, in case it times out. */
const MOST_HELD = 50_000;
/** For the starts of stack traces, other than the last before a signal, an exit or the end. */
const TRACE_SHARE = 5000;

/** How many lines are kept on each side. Each has its own share, so that a flood of losses leaves room for a signal. */
const OCCASIONS = {
  process: { round: LATEST_LINES, share: 15_000 },
  loss: { round: 50, share: 5000 },
  timeout: { round: 50, share: 10_000 },
  error: { round: 5, share: 10_000 },
  rare: { round: 1, share: 3000 },
} as const;

type Occasion = keyof typeof OCCASIONS;

/** The file in a run's folder that has the output of a service, or of everything. */
export const logFileOf = (service?: string): string =>
  service === undefined ? 'worker.log' : `service-${service}.log`;

export const leftOutMark = (lines: number): string => `[exitdrill left out ${pluralise(lines, 'line')} here]`;

/**
 * Bounds an endless log. It keeps the start, the end, errors and rare lines, and the lines round signals, exits and losses,
 * with the start of the last stack trace before each. Each service has its own cap.
 */
export function withLogCap(sink: Sink, oldestOpenMs: () => number = () => Infinity): Sink {
  const logs = new Map<string | undefined, CappedLog>();
  return (event) => {
    if (event.type === 'logged') {
      const log = logs.get(event.service) ?? new CappedLog(sink, oldestOpenMs);
      logs.set(event.service, log);
      log.add(event);
      return;
    }
    const { type } = event.type === 'service' ? event.event : event;
    if (type === 'signalled' || type === 'exited') {
      for (const log of logs.values()) if (log.keepRound('process')) log.flush();
    } else if (event.type === 'dropped' && event.cause === 'timeout') {
      // What explains a timeout is logged when the request arrives, long before the client gives up.
      for (const log of logs.values()) for (const atMs of [event.writtenMs, undefined]) log.keepRound('timeout', atMs);
    } else if (type === 'dropped' || type === 'rejected') {
      for (const log of logs.values()) log.keepRound('loss');
    } else if (event.type === 'ended') {
      for (const log of logs.values()) log.end();
    }
    sink(event);
  };
}

interface HeldLine {
  readonly event: EventOf<'logged'>;
  isKept: boolean;
}

const byTime = bisector(({ event }: HeldLine) => event.atMs);

class CappedLog {
  readonly #sink: Sink;
  readonly #oldestOpenMs: () => number;
  readonly #notability = notableLines();
  readonly #spent: Partial<Record<Occasion, number>> = {};
  readonly #held: HeldLine[] = [];
  #traceLinesLeft = TRACE_SHARE;
  #nextRelease = 0;
  /** How many more lines are kept as they come. */
  #open = FIRST_LINES;
  /** The first lines of the last trace that was let go. They are stored before the next line that is kept. */
  readonly #trace: EventOf<'logged'>[] = [];
  #traceLinesToCome = 0;
  /** How many lines were let go on each side of that trace. */
  #skipped = { before: 0, after: 0 };

  constructor(sink: Sink, oldestOpenMs: () => number) {
    this.#sink = sink;
    this.#oldestOpenMs = oldestOpenMs;
  }

  add(event: EventOf<'logged'>): void {
    this.#held.push({ event, isKept: this.#open > 0 });
    this.#open = Math.max(0, this.#open - 1);
    const notability = this.#notability(event.line);
    if (notability) this.keepRound(notability);
    if (this.#held.length === 1 && this.#held[0]?.isKept) this.#release(1);
    else if (this.#held.length >= this.#nextRelease) this.#releaseOld();
  }

  /** Keeps the lines round a moment, by default the present. False if the occasion's share is spent. */
  keepRound(occasion: Occasion, atMs = Infinity): boolean {
    const { round, share } = OCCASIONS[occasion];
    const at = byTime.left(this.#held, atMs);
    const lines = this.#held.slice(Math.max(0, at - round), at + round).filter(({ isKept }) => !isKept);
    const more = Math.max(0, at + round - this.#held.length - this.#open);
    const spent = (this.#spent[occasion] ?? 0) + lines.length + more;
    if (spent > share) return false;
    this.#spent[occasion] = spent;
    this.#open += more;
    for (const line of lines) line.isKept = true;
    return true;
  }

  flush(): void {
    this.#release(this.#held.length - LATEST_LINES);
    this.#traceLinesLeft += this.#trace.length;
    this.#release(this.#held.length);
  }

  end(): void {
    for (const line of this.#held.slice(-LATEST_LINES)) line.isKept = true;
    this.flush();
  }

  #releaseOld(): void {
    const sinceOpen = byTime.left(this.#held, this.#oldestOpenMs());
    this.#release(Math.max(sinceOpen - LATEST_LINES, this.#held.length - MOST_HELD));
  }

  #release(count: number): void {
    const lines = this.#held.splice(0, count);
    for (const [index, { event, isKept }] of lines.entries()) {
      if (beginsTrace(event.line, (lines[index + 1] ?? this.#held[0])?.event.line)) {
        this.#skipTrace();
        this.#traceLinesToCome = LATEST_LINES;
      }
      if (isKept) this.#keep(event);
      else if (this.#traceLinesToCome > 0) this.#trace.push(event);
      else this.#skipped.after++;
      this.#traceLinesToCome--;
    }
    this.#nextRelease = this.#held.length + LATEST_LINES;
  }

  #keep(event: EventOf<'logged'>): void {
    if (this.#trace.length > this.#traceLinesLeft) this.#skipTrace();
    const [trace, { before, after }] = [this.#trace.splice(0), this.#skipped];
    this.#traceLinesLeft -= trace.length;
    this.#store(trace, before);
    this.#store([event], trace.length > 0 ? after : before + after);
    this.#skipped = { before: 0, after: 0 };
  }

  #skipTrace(): void {
    const { before, after } = this.#skipped;
    this.#skipped = { before: before + this.#trace.splice(0).length + after, after: 0 };
  }

  #store([first, ...rest]: readonly EventOf<'logged'>[], skippedBefore: number): void {
    if (!first) return;
    if (skippedBefore > 0)
      this.#sink({ type: 'log-skipped', atMs: first.atMs, lines: skippedBefore, service: first.service });
    for (const line of [skippedBefore > 0 ? { ...first, skippedBefore } : first, ...rest]) this.#sink(line);
  }
}
