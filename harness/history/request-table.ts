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
}

const ROWS_PER_PAGE = 2 ** 12;
const TIMES = { planned: 0, sent: 1, written: 2, ended: 3, width: 4 } as const;
const INTEGERS = { id: 0, phase: 1, follows: 2, replica: 3, status: 4, endCode: 5, width: 6 } as const;
/** How a request can end. All but the first two are drops. */
const END_CODES = ['answered', 'rejected', ...CAUSES] as const;

interface Page {
  readonly times: Float64Array;
  readonly integers: Uint32Array;
}

/** Settled requests, packed into 56 bytes each. As objects they would take 200. */
export class RequestTable {
  readonly #pages: Page[] = [];
  readonly #keys = new Map<number, string>();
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
      });
    }
    const { times, integers } = this.#pageOf(this.#length);
    const timeAt = row * TIMES.width;
    const integerAt = row * INTEGERS.width;
    times[timeAt + TIMES.planned] = sent.plannedMs;
    times[timeAt + TIMES.sent] = sent.atMs;
    times[timeAt + TIMES.written] = end.writtenMs ?? Number.NaN;
    times[timeAt + TIMES.ended] = end.atMs;
    integers[integerAt + INTEGERS.id] = end.id;
    integers[integerAt + INTEGERS.phase] = sent.phase;
    integers[integerAt + INTEGERS.follows] = sent.follows ?? 0;
    integers[integerAt + INTEGERS.replica] = end.replica ?? 1;
    integers[integerAt + INTEGERS.status] = end.type === 'dropped' ? 0 : end.status;
    integers[integerAt + INTEGERS.endCode] = END_CODES.indexOf(end.type === 'dropped' ? end.cause : end.type);
    if (sent.key !== undefined) this.#keys.set(this.#length, sent.key);
    this.#length++;
  }

  #pageOf(index: number): Page {
    return this.#pages[Math.floor(index / ROWS_PER_PAGE)] as Page;
  }

  #request(index: number): Request {
    const { times, integers } = this.#pageOf(index);
    const timeAt = (index % ROWS_PER_PAGE) * TIMES.width;
    const integerAt = (index % ROWS_PER_PAGE) * INTEGERS.width;
    const writtenMs = times[timeAt + TIMES.written];
    const endCode = END_CODES[integers[integerAt + INTEGERS.endCode] ?? 0];
    const responded = endCode === 'answered' || endCode === 'rejected';
    return {
      id: integers[integerAt + INTEGERS.id] ?? 0,
      phase: integers[integerAt + INTEGERS.phase] ?? 0,
      plannedMs: times[timeAt + TIMES.planned] ?? 0,
      sentMs: times[timeAt + TIMES.sent] ?? 0,
      writtenMs: Number.isNaN(writtenMs) ? undefined : writtenMs,
      endedMs: times[timeAt + TIMES.ended] ?? 0,
      outcome: responded ? endCode : 'dropped',
      status: responded ? integers[integerAt + INTEGERS.status] : undefined,
      cause: responded ? undefined : endCode,
      replica: integers[integerAt + INTEGERS.replica] ?? 0,
      follows: integers[integerAt + INTEGERS.follows] || undefined,
      key: this.#keys.size > 0 ? this.#keys.get(index) : undefined,
    };
  }
}
