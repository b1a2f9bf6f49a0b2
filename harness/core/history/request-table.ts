import { LazyList } from '../primitives/lazy-list.js';
import { CAUSES, type Cause, type EventOf } from './events.js';

export const OUTCOMES = ['answered', 'rejected', 'dropped'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Request {
  readonly id: number;
  readonly phase: number;
  readonly plannedMs: number;
  readonly sentMs: number;
  readonly writtenMs: number | undefined;
  readonly endedMs: number;
  readonly outcome: Outcome;
  readonly status: number | undefined;
  readonly cause: Cause | undefined;
  /** 0 if the balancer had no ready replica. */
  readonly replica: number;
  readonly follows: number | undefined;
  readonly key: string | undefined;
  readonly route: string | undefined;
  /** The number in its `{id}`, if the request is a write. */
  readonly write: number | undefined;
  /** The number of its flow. */
  readonly flow: number | undefined;
}

const ROWS_PER_PAGE = 2 ** 12;
const TIMES = { planned: 0, sent: 1, written: 2, ended: 3, width: 4 } as const;
const INTEGERS = { id: 0, follows: 1, write: 2, flow: 3, width: 4 } as const;
const SHORTS = { phase: 0, replica: 1, status: 2, endCode: 3, route: 4, width: 5 } as const;
/** How a request can end. All but the first two are drops. */
const END_CODES = ['answered', 'rejected', ...CAUSES] as const;

interface Page {
  readonly times: Float64Array;
  readonly integers: Uint32Array;
  readonly shorts: Uint16Array;
}

/** Settled requests, packed into 58 bytes each. As objects they would take 200. */
export class RequestTable {
  readonly #pages: Page[] = [];
  readonly #keys = new Map<number, string>();
  readonly #routes: (string | undefined)[] = [undefined];
  #length = 0;

  get list(): LazyList<Request> {
    return new LazyList(this.#length, (index) => this.#request(index));
  }

  add(sent: EventOf<'sent'>, end: EventOf<Outcome>): void {
    const row = this.#length % ROWS_PER_PAGE;
    if (row === 0) {
      this.#pages.push({
        times: new Float64Array(ROWS_PER_PAGE * TIMES.width),
        integers: new Uint32Array(ROWS_PER_PAGE * INTEGERS.width),
        shorts: new Uint16Array(ROWS_PER_PAGE * SHORTS.width),
      });
    }
    const { times, integers, shorts } = this.#pageOf(this.#length);
    const timeAt = row * TIMES.width;
    const integerAt = row * INTEGERS.width;
    const shortAt = row * SHORTS.width;
    if (!this.#routes.includes(sent.route)) this.#routes.push(sent.route);
    times[timeAt + TIMES.planned] = sent.plannedMs;
    times[timeAt + TIMES.sent] = sent.atMs;
    times[timeAt + TIMES.written] = end.writtenMs ?? Number.NaN;
    times[timeAt + TIMES.ended] = end.atMs;
    integers[integerAt + INTEGERS.id] = end.id;
    shorts[shortAt + SHORTS.phase] = sent.phase;
    integers[integerAt + INTEGERS.follows] = sent.follows ?? 0;
    integers[integerAt + INTEGERS.write] = sent.write ?? 0;
    integers[integerAt + INTEGERS.flow] = sent.flow ?? 0;
    shorts[shortAt + SHORTS.replica] = end.replica ?? 1;
    shorts[shortAt + SHORTS.status] = end.type === 'dropped' ? 0 : end.status;
    shorts[shortAt + SHORTS.endCode] = END_CODES.indexOf(end.type === 'dropped' ? end.cause : end.type);
    shorts[shortAt + SHORTS.route] = this.#routes.indexOf(sent.route);
    if (sent.key !== undefined) this.#keys.set(this.#length, sent.key);
    this.#length++;
  }

  /** For responses that turn out to have been cut short. */
  markTruncated(ids: ReadonlySet<number>): void {
    for (let index = 0; ids.size > 0 && index < this.#length; index++) {
      const { integers, shorts } = this.#pageOf(index);
      const row = index % ROWS_PER_PAGE;
      if (ids.has(integers[row * INTEGERS.width + INTEGERS.id] ?? 0))
        shorts[row * SHORTS.width + SHORTS.endCode] = END_CODES.indexOf('truncated');
    }
  }

  #pageOf(index: number): Page {
    return this.#pages[Math.floor(index / ROWS_PER_PAGE)] as Page;
  }

  #request(index: number): Request {
    const { times, integers, shorts } = this.#pageOf(index);
    const timeAt = (index % ROWS_PER_PAGE) * TIMES.width;
    const integerAt = (index % ROWS_PER_PAGE) * INTEGERS.width;
    const shortAt = (index % ROWS_PER_PAGE) * SHORTS.width;
    const writtenMs = times[timeAt + TIMES.written];
    const endCode = END_CODES[shorts[shortAt + SHORTS.endCode] ?? 0];
    const responded = endCode === 'answered' || endCode === 'rejected';
    return {
      id: integers[integerAt + INTEGERS.id] ?? 0,
      phase: shorts[shortAt + SHORTS.phase] ?? 0,
      plannedMs: times[timeAt + TIMES.planned] ?? 0,
      sentMs: times[timeAt + TIMES.sent] ?? 0,
      writtenMs: Number.isNaN(writtenMs) ? undefined : writtenMs,
      endedMs: times[timeAt + TIMES.ended] ?? 0,
      outcome: responded ? endCode : 'dropped',
      status: responded ? shorts[shortAt + SHORTS.status] : undefined,
      cause: responded ? undefined : endCode,
      replica: shorts[shortAt + SHORTS.replica] ?? 0,
      follows: integers[integerAt + INTEGERS.follows] || undefined,
      key: this.#keys.size > 0 ? this.#keys.get(index) : undefined,
      route: this.#routes[shorts[shortAt + SHORTS.route] ?? 0],
      write: integers[integerAt + INTEGERS.write] || undefined,
      flow: integers[integerAt + INTEGERS.flow] || undefined,
    };
  }
}
