import type { Socket } from 'node:net';
import { FLAG, FRAME, frameText, LONGEST_PAYLOAD_BYTES, PREFACE, WINDOW_BYTES } from './frames.js';

/** The part of a request's body that has not been sent. */
interface Upload {
  rest: Buffer;
  /** How much more than the initial window the stream may send. Negative once it has sent. */
  creditBytes: number;
  /** The last byte waits for `completeHeldBack`. */
  holdsBack: boolean;
}

/** Writes all frames of one callback together, and bodies as fast as the server's windows allow. */
export class FrameWriter {
  readonly #socket: Socket;
  readonly #uploads = new Map<number, Upload>();
  #pending = '';
  #windowBytes = WINDOW_BYTES;
  #initialWindowBytes = WINDOW_BYTES;

  constructor(socket: Socket) {
    this.#socket = socket;
    this.#add(PREFACE);
  }

  frame(type: number, flags: number, streamId: number, payload?: string): void {
    this.#add(frameText(type, flags, streamId, payload));
  }

  headers(streamId: number, block: string, endsStream: boolean): void {
    for (let at = 0; at < block.length; at += LONGEST_PAYLOAD_BYTES) {
      const end = at + LONGEST_PAYLOAD_BYTES;
      const flags = (at === 0 && endsStream ? FLAG.endStream : 0) | (end >= block.length ? FLAG.endHeaders : 0);
      this.frame(at === 0 ? FRAME.headers : FRAME.continuation, flags, streamId, block.slice(at, end));
    }
  }

  body(streamId: number, bytes: Buffer, holdsBack: boolean): void {
    const upload = { rest: bytes, creditBytes: 0, holdsBack };
    if (!this.#send(streamId, upload)) this.#uploads.set(streamId, upload);
  }

  /** True if some of the body was still to be sent. */
  dropBody(streamId: number): boolean {
    return this.#uploads.delete(streamId);
  }

  completeHeldBack(): void {
    for (const upload of this.#uploads.values()) upload.holdsBack = false;
    this.#sendAll();
  }

  /** Stream 0 is the connection. */
  widenWindow(streamId: number, bytes: number): void {
    const upload = this.#uploads.get(streamId);
    if (streamId === 0) this.#windowBytes += bytes;
    else if (upload) upload.creditBytes += bytes;
    this.#sendAll();
  }

  setInitialWindow(bytes: number): void {
    this.#initialWindowBytes = bytes;
    this.#sendAll();
  }

  readonly flush = (): void => {
    if (this.#pending !== '' && this.#socket.writable) this.#socket.write(this.#pending, 'latin1');
    this.#pending = '';
  };

  #add(text: string): void {
    if (this.#pending === '') process.nextTick(this.flush);
    this.#pending += text;
  }

  #sendAll(): void {
    for (const [streamId, upload] of this.#uploads) if (this.#send(streamId, upload)) this.#uploads.delete(streamId);
  }

  /** True if the whole body has been sent. */
  #send(streamId: number, upload: Upload): boolean {
    for (;;) {
      const { rest, creditBytes, holdsBack } = upload;
      const allowedBytes = Math.min(this.#windowBytes, this.#initialWindowBytes + creditBytes, LONGEST_PAYLOAD_BYTES);
      const length = Math.min(rest.length - Number(holdsBack), allowedBytes);
      if (length <= 0) return false;
      const isLast = length === rest.length;
      this.frame(FRAME.data, isLast ? FLAG.endStream : 0, streamId, rest.toString('latin1', 0, length));
      this.#windowBytes -= length;
      if (isLast) return true;
      upload.creditBytes -= length;
      upload.rest = rest.subarray(length);
    }
  }
}
