/** Keeps from the client what the worker sent past the point at which it is held. */

import type { Cancellable } from '../../../core/world/clock.js';
import type { ExchangeEnd, ExchangeObserver, ResponseReader } from '../../../core/world/protocol.js';
import type { Outputs } from './outputs.js';

export class ResponseGate {
  /** The requests of the load that have not ended. */
  open = 0;
  /** Each ends a request that waits for the kill. */
  readonly #withheld = new Set<() => void>();
  readonly #dead = new WeakSet<Outputs>();
  readonly #flush: () => void;

  /** `flush` reads the trace. The write of a byte that has arrived is always in it. */
  constructor(flush: () => void) {
    this.#flush = flush;
  }

  send(
    outputs: Outputs,
    isOfLoad: boolean,
    observer: ExchangeObserver,
    send: (observer: ExchangeObserver) => Cancellable,
  ): Cancellable {
    this.#flush();
    const writesBefore = outputs.responseWrites;
    // Where requests overlap, this drops a timely response too, as a kill may.
    const isLate = (): boolean => {
      this.#flush();
      return outputs.isPast && (outputs.respondedLate || outputs.responseWrites === writesBefore);
    };
    let counted = isOfLoad;
    const uncount = (): void => {
      if (counted) this.open--;
      counted = false;
    };
    const drop = (): void => observer.ended({ cause: 'reset' });
    const ended = (end: ExchangeEnd): void => {
      const isWithheld = isLate() || (outputs.isPast && 'cause' in end);
      uncount();
      this.#flush();
      if (!isWithheld || 'unsendable' in end) observer.ended(end);
      else if (!this.#dead.has(outputs)) this.#withheld.add(drop);
      else if ('cause' in end) observer.ended(end);
      else drop();
    };
    const gated = (reader: ResponseReader | undefined): ResponseReader | undefined =>
      reader && {
        headers: reader.headers?.bind(reader),
        unreadable: reader.unreadable?.bind(reader),
        received: reader.received?.bind(reader),
        text: reader.text && ((chunk) => isLate() || reader.text?.(chunk)),
        end: () => isLate() || reader.end?.(),
      };

    if (counted) this.open++;
    const exchange = send({
      ...observer,
      responding: (status) => isLate() || observer.responding(status),
      readerFor: (status) => (isLate() ? undefined : gated(observer.readerFor?.(status))),
      ended,
    });
    return {
      cancel: () => {
        uncount();
        this.#withheld.delete(drop);
        exchange.cancel();
      },
    };
  }

  /** Once the generation has died. */
  dropWithheld(outputs: Outputs): void {
    this.#dead.add(outputs);
    for (const drop of [...this.#withheld]) if (this.#withheld.delete(drop)) drop();
  }
}
