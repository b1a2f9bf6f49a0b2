import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import type { RequestPlan } from '../../../core/world/spec.js';

export type Slowness = Pick<RequestPlan, 'holdBackMs' | 'readAfterMs'>;

/** Wraps a socket to imitate a slow client, which delays its first request's last byte or its reading. */
export class SlowSocket extends Duplex {
  readonly #socket: Socket;
  readonly #timers: NodeJS.Timeout[] = [];
  #holdBackMs: number | undefined;
  #lastByte: Buffer | undefined;
  #stalled = false;

  constructor(socket: Socket, { holdBackMs, readAfterMs }: Slowness) {
    super();
    this.#socket = socket;
    this.#holdBackMs = holdBackMs;
    socket.allowHalfOpen = true;
    socket.once('close', () => this.#timers.forEach(clearTimeout));
    if (readAfterMs !== undefined) socket.once('data', () => this.#stall(readAfterMs));
    socket.on('data', (chunk) => {
      if (!this.push(chunk)) socket.pause();
    });
    socket.on('end', () => this.push(null)).on('error', (error) => this.destroy(error));
  }

  /** The last byte of the request has not been sent yet. */
  get holdsBack(): boolean {
    return this.#lastByte !== undefined;
  }

  /** The server has ended its side. A client that is still sending closes its own later, and the server may wait for that. */
  get lingers(): boolean {
    return this.holdsBack && this.#socket.readableEnded && !this.#socket.destroyed;
  }

  complete(): void {
    if (this.destroyed) this.#socket.destroy();
    else if (this.#lastByte) this.#socket.write(this.#lastByte);
    this.#lastByte = undefined;
  }

  override _read(): void {
    if (!this.#stalled) this.#socket.resume();
  }

  /** A whole request is written at once. */
  override _writev(parts: readonly { readonly chunk: Buffer }[], written: () => void): void {
    // The server may have answered the previous request without waiting for its last byte.
    this.complete();
    const bytes = Buffer.concat(parts.map(({ chunk }) => chunk));
    if (this.#holdBackMs !== undefined) this.#lastByte = bytes.subarray(-1);
    this.#socket.write(this.holdsBack ? bytes.subarray(0, -1) : bytes);
    if (this.holdsBack) this.#timers.push(setTimeout(() => this.complete(), this.#holdBackMs));
    this.#holdBackMs = undefined;
    written();
  }

  override _destroy(error: Error | null, destroyed: (error: Error | null) => void): void {
    if (!this.lingers) this.#socket.destroy();
    destroyed(error);
  }

  /** Stops reading, so that the kernel's buffers fill and the server's writes block. */
  #stall(forMs: number): void {
    this.#stalled = true;
    this.#socket.pause();
    const carryOn = (): void => {
      this.#stalled = false;
      this.#socket.resume();
    };
    this.#timers.push(setTimeout(carryOn, forMs));
  }
}
