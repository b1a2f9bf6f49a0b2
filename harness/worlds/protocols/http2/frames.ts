/** The frames of RFC 9113. Outgoing bytes are text, one character for each, since joining texts costs far less than joining buffers. */

export const PREFACE = 'PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n';
export const FRAME = {
  data: 0,
  headers: 1,
  reset: 3,
  settings: 4,
  pushPromise: 5,
  ping: 6,
  goAway: 7,
  windowUpdate: 8,
  continuation: 9,
} as const;
export const FLAG = { ack: 1, endStream: 1, endHeaders: 4, padded: 8, priority: 32 } as const;
export const SETTING = { enablePush: 2, maxConcurrentStreams: 3, initialWindowSize: 4 } as const;
export const ERROR = { none: 0, protocol: 1, refusedStream: 7, cancel: 8 } as const;
/** The protocol's defaults. */
export const WINDOW_BYTES = 65_535;
export const LONGEST_PAYLOAD_BYTES = 16_384;

const HEAD_BYTES = 9;
const PRIORITY_BYTES = 5;

export interface Frame {
  readonly type: number;
  readonly flags: number;
  readonly streamId: number;
  readonly payload: Buffer;
}

/** The server broke the protocol, so that the connection cannot go on. */
export class ProtocolError extends Error {}

export const uint32 = (value: number): string =>
  String.fromCharCode(value >>> 24, (value >>> 16) & 255, (value >>> 8) & 255, value & 255);

export const frameText = (type: number, flags: number, streamId: number, payload = ''): string =>
  uint32((payload.length << 8) | type) + String.fromCharCode(flags) + uint32(streamId) + payload;

export const settingText = (id: number, value: number): string => String.fromCharCode(0, id) + uint32(value);

/** Stream ids and window sizes leave their first bit unused. */
export function uint31At(bytes: Buffer, at: number): number {
  if (at + 4 > bytes.length) throw new ProtocolError('a frame is too short');
  return bytes.readInt32BE(at) & 0x7fff_ffff;
}

/** The payload of DATA or HEADERS, without padding and priority. */
export function contentOf({ type, flags, payload }: Frame): Buffer {
  const isPadded = (flags & FLAG.padded) !== 0;
  const from = Number(isPadded) + (type === FRAME.headers && flags & FLAG.priority ? PRIORITY_BYTES : 0);
  const to = payload.length - (isPadded ? (payload[0] ?? 0) : 0);
  if (from > to) throw new ProtocolError('a frame is shorter than its padding');
  return from === 0 ? payload : payload.subarray(from, to);
}

/** Returns a function that takes the peer's bytes in pieces, and reports each whole frame. */
export function frameReader(found: (frame: Frame) => void): (piece: Buffer) => void {
  let unfinished: Buffer | undefined;
  let isFirst = true;
  return (piece) => {
    const bytes = unfinished ? Buffer.concat([unfinished, piece]) : piece;
    let at = 0;
    while (at + HEAD_BYTES <= bytes.length) {
      const length = bytes.readUIntBE(at, 3);
      const type = bytes[at + 3] ?? 0;
      if (length > LONGEST_PAYLOAD_BYTES) throw new ProtocolError('a frame is too long');
      if (isFirst && type !== FRAME.settings) throw new ProtocolError('the first frame is not SETTINGS');
      const end = at + HEAD_BYTES + length;
      if (end > bytes.length) break;
      isFirst = false;
      found({
        type,
        flags: bytes[at + 4] ?? 0,
        streamId: uint31At(bytes, at + 5),
        payload: bytes.subarray(end - length, end),
      });
      at = end;
    }
    unfinished = at < bytes.length ? bytes.subarray(at) : undefined;
  };
}
