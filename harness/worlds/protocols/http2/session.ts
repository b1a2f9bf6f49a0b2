/** The client's side of HTTP/2. `node:http2` makes a duplex stream for each request, which costs more than all the rest of a run. */

import type { Socket } from 'node:net';
import type { Headers } from '../../../core/world/protocol.js';
import { FrameWriter } from './frame-writer.js';
import {
  contentOf,
  ERROR,
  FLAG,
  FRAME,
  type Frame,
  frameReader,
  ProtocolError,
  SETTING,
  settingText,
  uint31At,
  uint32,
  WINDOW_BYTES,
} from './frames.js';
import { HeaderDecoder, NO_TABLE } from './header-blocks.js';
import { ShortLived } from './short-lived.js';

const SETTING_BYTES = 6;
/** A block of headers without end would fill the harness's memory. */
const MOST_FRAMES_PER_BLOCK = 1000;

export interface StreamListener {
  onHeaders(headers: Headers, endsStream: boolean): void;
  /** `windowBytes` includes the padding. */
  onData(bytes: Buffer, windowBytes: number, endsStream: boolean): void;
  onReset(code: number): void;
}

export interface SessionListener {
  onSettings(streamLimit: number): void;
  onGoAway(code: number, lastStreamId: number): void;
  /** No open stream will hear any more. */
  onLost(error: Error | undefined): void;
}

export class Session {
  /** A session that is closing opens no stream, and is over once its last stream has been released. */
  state: 'open' | 'closing' | 'over' = 'open';
  readonly #socket: Socket;
  readonly #listener: SessionListener;
  readonly #writer: FrameWriter;
  readonly #decoder = new HeaderDecoder();
  readonly #streams = new ShortLived<StreamListener>();
  #nextStreamId = 1;
  #streamLimit = Infinity;
  #unacknowledgedBytes = 0;
  /** A block of headers that CONTINUATION frames go on with. */
  #block: { readonly first: Frame; readonly parts: Buffer[] } | undefined;

  /** With `holdsBack`, the window stays closed until `completeHeldBack`, so that a request without a body stays open too. */
  constructor(socket: Socket, listener: SessionListener, holdsBack: boolean) {
    [this.#socket, this.#listener, this.#writer] = [socket, listener, new FrameWriter(socket)];
    const window = settingText(SETTING.initialWindowSize, holdsBack ? 0 : WINDOW_BYTES);
    this.#writer.frame(FRAME.settings, 0, 0, settingText(SETTING.enablePush, 0) + window);
    const read = frameReader((frame) => this.state !== 'over' && this.#receive(frame));
    socket
      .on('data', (bytes: Buffer) => {
        try {
          read(bytes);
        } catch (error) {
          if (!(error instanceof ProtocolError)) throw error;
          this.#lose(error);
        }
      })
      .on('end', () => socket.destroy())
      .on('close', () => this.#lose(socket.errored ?? undefined));
  }

  /** Returns the id of the new stream. */
  request(block: string, body: Buffer | undefined, holdsBack: boolean, listener: StreamListener): number {
    const streamId = this.#nextStreamId;
    this.#nextStreamId += 2;
    this.#streams.set(streamId, listener);
    this.#writer.headers(streamId, streamId === 1 ? NO_TABLE + block : block, !body);
    if (body) this.#writer.body(streamId, body, holdsBack);
    return streamId;
  }

  completeHeldBack(): void {
    this.#writer.frame(FRAME.settings, 0, 0, settingText(SETTING.initialWindowSize, WINDOW_BYTES));
    this.#writer.completeHeldBack();
  }

  /** Lets the server send as much again. Stream 0 is the connection. */
  acknowledge(streamId: number, bytes: number): void {
    this.#writer.frame(FRAME.windowUpdate, 0, streamId, uint32(bytes));
  }

  /** Forgets a stream. One that is still open in either direction is reset with `code`. */
  release(streamId: number, responseEnded: boolean, code: number): void {
    const wasSending = this.#writer.dropBody(streamId);
    if (this.#streams.delete(streamId) && (wasSending || !responseEnded))
      this.#writer.frame(FRAME.reset, 0, streamId, uint32(code));
    if (this.state === 'closing') this.close();
  }

  /** Sends GOAWAY, and ends the socket when no stream is left. */
  close(): void {
    if (this.state === 'over') return;
    if (this.state === 'open') this.#goAway(ERROR.none);
    this.state = this.#streams.size > 0 ? 'closing' : 'over';
    if (this.state !== 'over') return;
    this.#writer.flush();
    this.#socket.end();
  }

  destroy(code: number = ERROR.none): void {
    if (this.state === 'open') this.#goAway(code);
    this.state = 'over';
    this.#writer.flush();
    this.#socket.destroy();
  }

  #goAway(code: number): void {
    this.#writer.frame(FRAME.goAway, 0, 0, uint32(0) + uint32(code));
  }

  #lose(error: Error | undefined): void {
    this.destroy(error ? ERROR.protocol : ERROR.none);
    this.#listener.onLost(error);
  }

  /** A frame of an unknown type is ignored, as the protocol demands. */
  #receive(frame: Frame): void {
    const { type, flags, streamId, payload } = frame;
    if (this.#block || type === FRAME.continuation) this.#continueHeaders(frame);
    else if (type === FRAME.headers) this.#beginHeaders(frame);
    else if (type === FRAME.data) this.#receiveData(frame);
    else if (type === FRAME.reset) this.#reset(streamId, uint31At(payload, 0));
    else if (type === FRAME.windowUpdate) this.#writer.widenWindow(streamId, uint31At(payload, 0));
    else if (type === FRAME.goAway) this.#receiveGoAway(uint31At(payload, 4), uint31At(payload, 0));
    else if (type === FRAME.pushPromise) throw new ProtocolError('push is disabled');
    else if (flags & FLAG.ack) return;
    else if (type === FRAME.settings) this.#receiveSettings(payload);
    else if (type === FRAME.ping) this.#writer.frame(FRAME.ping, FLAG.ack, 0, payload.toString('latin1'));
  }

  /** Undefined for a stream that has been released, since frames may have been on their way. */
  #listenerOf(streamId: number): StreamListener | undefined {
    if (streamId % 2 === 0 || streamId >= this.#nextStreamId) throw new ProtocolError('a stream was never opened');
    return this.#streams.get(streamId);
  }

  #beginHeaders(first: Frame): void {
    if (first.flags & FLAG.endHeaders) this.#endHeaders(first, contentOf(first));
    else this.#block = { first, parts: [contentOf(first)] };
  }

  #continueHeaders({ type, flags, streamId, payload }: Frame): void {
    const block = this.#block;
    if (type !== FRAME.continuation || block?.first.streamId !== streamId)
      throw new ProtocolError('the frames of a header block do not follow each other');
    if (block.parts.push(payload) > MOST_FRAMES_PER_BLOCK) throw new ProtocolError('a header block is too long');
    if (!(flags & FLAG.endHeaders)) return;
    this.#block = undefined;
    this.#endHeaders(block.first, Buffer.concat(block.parts));
  }

  #endHeaders({ streamId, flags }: Frame, block: Buffer): void {
    const headers = this.#decoder.decode(block);
    this.#listenerOf(streamId)?.onHeaders(headers, (flags & FLAG.endStream) !== 0);
  }

  #receiveData(frame: Frame): void {
    const { streamId, flags, payload } = frame;
    this.#unacknowledgedBytes += payload.length;
    if (this.#unacknowledgedBytes >= WINDOW_BYTES / 2) {
      this.acknowledge(0, this.#unacknowledgedBytes);
      this.#unacknowledgedBytes = 0;
    }
    this.#listenerOf(streamId)?.onData(contentOf(frame), payload.length, (flags & FLAG.endStream) !== 0);
  }

  #reset(streamId: number, code: number): void {
    const listener = this.#listenerOf(streamId);
    this.#streams.delete(streamId);
    this.#writer.dropBody(streamId);
    listener?.onReset(code);
  }

  #receiveSettings(payload: Buffer): void {
    // The acknowledgement goes before any data that the new window allows.
    this.#writer.frame(FRAME.settings, FLAG.ack, 0);
    for (let at = 0; at < payload.length; at += SETTING_BYTES) {
      const value = uint31At(payload, at + 2);
      const id = payload.readUInt16BE(at);
      if (id === SETTING.maxConcurrentStreams) this.#streamLimit = value;
      else if (id === SETTING.initialWindowSize) this.#writer.setInitialWindow(value);
    }
    this.#listener.onSettings(this.#streamLimit);
  }

  #receiveGoAway(code: number, lastStreamId: number): void {
    this.#listener.onGoAway(code, lastStreamId);
    // Closing comes first, so that the retry of a refused stream takes another connection.
    this.close();
    for (const streamId of this.#streams.keys())
      if (streamId > lastStreamId) this.#reset(streamId, ERROR.refusedStream);
  }
}
