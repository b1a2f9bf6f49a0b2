import type { Socket } from 'node:net';
import { FLAG, FRAME, frameReader, frameText, PREFACE, uint32 } from './frames.js';
import { fieldText } from './header-blocks.js';

/** Fields of each kind: status 200 from the static table, "server: nginx" in Huffman code and to be indexed, and plain ones. */
const headOf = (streamId: number): string =>
  `\x88\x76\x84\xaa\x63\x55\xe7${fieldText('content-length', '2')}${fieldText('etag', String(streamId >> 3))}`;

/** Just enough of a server for the warm-up. With Node's, the warm-up would take three times as long. */
export function answerAtOnce(socket: Socket): void {
  let prefaceBytesLeft = PREFACE.length;
  let answers = frameText(FRAME.settings, 0, 0) + frameText(FRAME.windowUpdate, 0, 0, uint32(2 ** 30));
  const read = frameReader(({ type, flags, streamId }) => {
    if ((type === FRAME.headers || type === FRAME.data) && flags & FLAG.endStream)
      answers +=
        frameText(FRAME.headers, FLAG.endHeaders, streamId, headOf(streamId)) +
        frameText(FRAME.data, FLAG.endStream, streamId, 'ok');
  });
  socket.on('data', (bytes: Buffer) => {
    read(bytes.subarray(prefaceBytesLeft));
    prefaceBytesLeft = Math.max(0, prefaceBytesLeft - bytes.length);
    socket.write(answers, 'latin1');
    answers = '';
  });
}
