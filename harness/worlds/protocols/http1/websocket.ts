/** The frames are those of `ws`. Its client is not used, since it hides how the socket ended, which a run records. */

import { createHash, randomBytes } from 'node:crypto';
import type { Duplex, Writable } from 'node:stream';
import * as ws from 'ws';
import type { Headers } from '../../../core/world/protocol.js';

const [NO_CODE, NO_CLOSE_FRAME] = [1005, 1006];
/** From RFC 6455, section 1.3. */
const ACCEPT_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const LONGEST_MESSAGE_BYTES = 100 * 2 ** 20;

/** `ws` exports these, and its types leave them out. */
const { Receiver, Sender } = ws as unknown as {
  Receiver: new (options: { maxPayload: number; skipUTF8Validation: boolean }) => Writable;
  Sender: new (
    socket: Duplex,
  ) => {
    send(text: string, options: { mask: boolean; fin: boolean }): void;
    pong(data: Buffer, mask: boolean): void;
    close(code: number | undefined, reason: undefined, mask: boolean): void;
  };
};

interface Listener {
  message(text: string): void;
  /** `cleanly`: the server sent a close frame. */
  closed(code: number, how?: 'cleanly' | 'malformed'): void;
}

/** One request for a WebSocket. */
export interface Handshake {
  readonly headers: Record<string, string>;
  /** Whether a browser would take a 101 with these headers. */
  isAcceptedBy(headers: Headers): boolean;
  /** Answers pings and the closing handshake. Returns the function that sends a message. */
  hold(socket: Duplex, listener: Listener): (text: string) => boolean;
}

export function beginHandshake(ownHeaders: Readonly<Record<string, string>>): Handshake {
  const headers: Record<string, string> = {
    'sec-websocket-version': '13',
    'sec-websocket-key': randomBytes(16).toString('base64'),
    ...Object.fromEntries(Object.entries(ownHeaders).map(([name, value]) => [name.toLowerCase(), value])),
  };
  const accept = createHash('sha1').update(`${headers['sec-websocket-key']}${ACCEPT_GUID}`).digest('base64');
  const isAcceptedBy = (ofResponse: Headers): boolean => {
    const values = new Map(ofResponse);
    return values.get('sec-websocket-accept') === accept && values.get('upgrade')?.toLowerCase() === 'websocket';
  };
  return { headers, isAcceptedBy, hold };
}

export type BeginHandshake = typeof beginHandshake;

function hold(socket: Duplex, listener: Listener): (text: string) => boolean {
  const sender = new Sender(socket);
  const receiver = new Receiver({ maxPayload: LONGEST_MESSAGE_BYTES, skipUTF8Validation: true });
  let end: Parameters<Listener['closed']> = [NO_CLOSE_FRAME];
  receiver
    .on('message', (data: Buffer) => listener.message(data.toString()))
    .on('ping', (data: Buffer) => sender.pong(data, true))
    .on('conclude', (code: number) => {
      end = [code, 'cleanly'];
      sender.close(code === NO_CODE ? undefined : code, undefined, true);
      socket.end();
    })
    .on('error', () => {
      end = [NO_CLOSE_FRAME, 'malformed'];
      socket.destroy();
    });
  socket
    .on('data', (chunk: Buffer) => end[1] === undefined && receiver.write(chunk))
    .on('error', () => {})
    .on('close', () => listener.closed(...end))
    .resume();
  return (text) => {
    if (!socket.writable) return false;
    sender.send(text, { mask: true, fin: true });
    return true;
  };
}
