// Ends each gRPC call in the way that the method's name says.
import { constants, createServer } from 'node:http2';

const HEADERS = { ':status': 200, 'content-type': 'application/grpc' };
const EMPTY_MESSAGE = Buffer.alloc(5);

function reply(stream, status) {
  stream.respond(HEADERS, { waitForTrailers: true });
  stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': status })).end(EMPTY_MESSAGE);
}

const ENDS = {
  Ok: (stream) => reply(stream, 0),
  Unavailable: (stream) => reply(stream, 14),
  NoTrailer(stream) {
    stream.respond(HEADERS);
    stream.end(EMPTY_MESSAGE);
  },
  Refused: (stream) => stream.close(constants.NGHTTP2_REFUSED_STREAM),
  Reset: (stream) => stream.close(constants.NGHTTP2_INTERNAL_ERROR),
};

createServer()
  .on('stream', (stream, headers) => (ENDS[headers[':path'].split('/')[2]] ?? ENDS.Ok)(stream.on('error', () => {})))
  .listen(process.env.PORT, '127.0.0.1');
