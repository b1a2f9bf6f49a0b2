import { connect, type Socket } from 'node:net';
import { Transform } from 'node:stream';
import { Waiters } from '../../../core/primitives/waiters.js';
import type { LoopbackHost } from '../../../core/world/protocol.js';
import type { Hold } from '../../../core/world/steps.js';

/** Each is called with bytes that have not been passed on yet. */
export interface Inspector {
  fromWorker(bytes: Buffer): void;
  fromService(bytes: Buffer): void;
}

/** One connection of the worker, and the relay's own to the service. */
export class RelayedConnection extends Waiters {
  inspector: Inspector | undefined;
  /** In all, from the worker. */
  bytesAllowed = (): number => Infinity;
  #bytesFromWorker = 0;
  readonly #worker: Socket;
  readonly #service: Socket;
  #holds = 0;

  constructor(worker: Socket, to: { readonly host: LoopbackHost; readonly port: number }, closed: () => void) {
    super();
    this.#worker = worker;
    this.#service = connect({ ...to, allowHalfOpen: true, noDelay: true });
    worker.pipe(this.#gate((bytes) => this.#fromWorker(bytes))).pipe(this.#service);
    this.#service.pipe(this.#gate((bytes) => this.#fromService(bytes))).pipe(worker);
    let open = 2;
    for (const socket of [worker, this.#service])
      socket.on('error', () => this.#whenPassing(() => this.cut())).on('close', () => --open === 0 && closed());
  }

  /** Passes nothing on, in either direction, until the hold has ended. */
  hold(): Hold {
    this.#holds++;
    return {
      release: () => {
        this.#holds--;
        this.notifyWaiters();
      },
      abandon: () => this.cut(),
    };
  }

  cut(): void {
    // A reset of a socket that has already sent its FIN fails with an error.
    if (this.#worker.writable) this.#worker.resetAndDestroy();
    this.#worker.destroy();
    this.#service.destroy();
  }

  #fromWorker(bytes: Buffer): Buffer {
    const allowed = bytes.subarray(0, Math.max(0, this.bytesAllowed() - this.#bytesFromWorker));
    this.#bytesFromWorker += bytes.length;
    if (allowed.length > 0) this.inspector?.fromWorker(allowed);
    return allowed;
  }

  #fromService(bytes: Buffer): Buffer {
    this.inspector?.fromService(bytes);
    return bytes;
  }

  #whenPassing(action: () => void): void {
    this.when(() => this.#holds === 0, action);
  }

  #gate(inspect: (bytes: Buffer) => Buffer): Transform {
    return new Transform({
      transform: (bytes: Buffer, _, pass) => {
        this.#whenPassing(() => {
          const allowed = inspect(bytes);
          this.#whenPassing(() => pass(null, allowed));
        });
      },
      flush: (pass) => this.#whenPassing(pass),
    });
  }
}
