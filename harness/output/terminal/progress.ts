import type { HistoryEvent, Sink } from '../../core/history/events.js';
import { OUTCOMES } from '../../core/history/request-table.js';
import { formatDuration, formatNumber } from '../../core/primitives/format.js';
import { sanitise } from '../timeline/sanitise.js';
import { colour } from './style.js';

const REDRAW_MS = 100;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const CLEAR_LINE = '\r\x1b[K';

const WORKER_STATES: Partial<Record<HistoryEvent['type'], string>> = {
  began: 'preparing',
  spawned: 'starting',
  ready: 'ready',
  stopping: 'stopping',
  exited: 'down',
  ended: 'cleaning up',
};

/** One line on the terminal that follows the newest run. Where there is no terminal it writes nothing. */
export class Progress {
  readonly #stream: NodeJS.WriteStream;
  readonly #timer: NodeJS.Timeout | undefined;
  #status: (() => string) | undefined;
  #frame = 0;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    if (stream.isTTY && process.env.TERM !== 'dumb') this.#timer = setInterval(() => this.#draw(), REDRAW_MS);
  }

  follow(name: string): Sink | undefined {
    if (!this.#timer) return undefined;
    const counts = new Map<string, number>();
    let state = '';
    let atMs = 0;
    this.#status = () =>
      `${sanitise(name)}  ${formatDuration(atMs)}  ${state}  ${[...counts]
        .map(([outcome, count]) => `${formatNumber(count)} ${outcome}`)
        .join(', ')}`;
    return (event) => {
      atMs = event.atMs;
      state = WORKER_STATES[event.type] ?? state;
      if (event.type === 'began') counts.clear();
      const word = event.type === 'effect' ? event.verb : OUTCOMES.find((outcome) => outcome === event.type);
      if (word) counts.set(word, (counts.get(word) ?? 0) + 1);
    };
  }

  /** To be called before anything else is printed. */
  clear(): void {
    if (this.#timer) this.#stream.write(CLEAR_LINE);
  }

  close(): void {
    this.clear();
    clearInterval(this.#timer);
  }

  #draw(): void {
    if (!this.#status) return;
    const line = `${SPINNER[this.#frame++ % SPINNER.length]} ${this.#status()}`;
    this.#stream.write(CLEAR_LINE + colour.dim(line.slice(0, (this.#stream.columns || 80) - 1)));
  }
}
