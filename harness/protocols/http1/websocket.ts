/**
 * The part of RFC 6455 that a client needs if it sends no messages. undici's own WebSocket hides how the socket ended,
 * which is the result that a run records.
 */
import { randomBytes } from 'node:crypto';
import type { Duplex } from 'node:stream';

const [CLOSE, PING, PONG] = [0x8, 0x9, 0xa];
const LONGEST_CONTROL_PAYLOAD = 125;

export function handshakeHeaders(): Record<string, string> {
  return { 'sec-websocket-version': '13', 'sec-websocket-key': randomBytes(16).toString('base64') };
}

/** Answers pings and the closing handshake. `cleanly` is true if the server sent a close frame. */
export function holdWebSocket(socket: Duplex, ended: (cleanly: boolean) => void): void {
  let unread: Buffer = Buffer.alloc(0);
  /** What is left of a data frame, which is skipped rather than kept. */
  let skipBytes = 0;
  let closing = false;

  socket.on('error', () => {}).on('close', () => ended(closing));
  socket.on('data', (chunk: Buffer) => {
    unread = Buffer.concat([unread, chunk]);
    while (!closing) {
      const skipped = Math.min(skipBytes, unread.length);
      [unread, skipBytes] = [unread.subarray(skipped), skipBytes - skipped];
      const frame = readHeader(unread);
      if (!frame) return;
      const { opcode, start, end } = frame;
      if ((opcode === CLOSE || opcode === PING) && end - start <= LONGEST_CONTROL_PAYLOAD) {
        if (unread.length < end) return;
        closing = opcode === CLOSE;
        socket.write(controlFrame(closing ? CLOSE : PONG, unread.subarray(start, end)));
      }
      skipBytes = end;
    }
    socket.end();
  });
}

function readHeader(
  bytes: Buffer,
): { readonly opcode: number; readonly start: number; readonly end: number } | undefined {
  const [first = 0, second = 0] = bytes;
  const short = second & 0x7f;
  const start = short === 127 ? 10 : short === 126 ? 4 : 2;
  if (bytes.length < start) return undefined;
  const length = short === 127 ? Number(bytes.readBigUInt64BE(2)) : short === 126 ? bytes.readUInt16BE(2) : short;
  return { opcode: first & 0xf, start, end: start + length };
}

/** A client must mask its frames. A key of zeros leaves the payload as it is. */
function controlFrame(opcode: number, payload: Buffer): Buffer {
  return Buffer.concat([Buffer.of(0x80 | opcode, 0x80 | payload.length, 0, 0, 0, 0), payload]);
}
