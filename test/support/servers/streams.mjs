// Ends each gRPC call in the way that the method's name says.
import { constants, createServer } from 'node:http2';

const HEADERS = { ':status': 200, 'content-type': 'application/grpc' };
const EMPTY_MESSAGE = Buffer.alloc(5);

function reply(stream, status, body = EMPTY_MESSAGE) {
  stream.respond(HEADERS, { waitForTrailers: true });
  stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': status })).end(body);
}

const ENDS = {
  Ok: (stream) => reply(stream, 0),
  Unavailable: (stream) => reply(stream, 14),
  NoTrailer(stream) {
    stream.respond(HEADERS);
    stream.end(EMPTY_MESSAGE);
  },
  NoMessage: (stream) => reply(stream, 0, Buffer.alloc(0)),
  OnlyHeaders: (stream) => stream.respond({ ...HEADERS, 'grpc-status': 0 }, { endStream: true }),
  HalfPrefix: (stream) => reply(stream, 0, Buffer.alloc(3)),
  HalfMessage: (stream) => reply(stream, 0, Buffer.from([0, 0, 0, 0, 9, 1, 2])),
  OneAndAHalf: (stream) => reply(stream, 0, Buffer.alloc(8)),
  Two: (stream) => reply(stream, 0, Buffer.alloc(10)),
  EmptyStream: (stream) => reply(stream, 0, Buffer.alloc(0)),
  Refused: (stream) => stream.close(constants.NGHTTP2_REFUSED_STREAM),
  Reset: (stream) => stream.close(constants.NGHTTP2_INTERNAL_ERROR),
};

createServer()
  .on('stream', (stream, headers) => (ENDS[headers[':path'].split('/')[2]] ?? ENDS.Ok)(stream.on('error', () => {})))
  .listen(process.env.PORT, '127.0.0.1');
