/** gRPC over HTTP/2: one message out, and any number back. */

import type { IncomingHttpHeaders } from 'node:http2';
import { GRPC_OK, LAST_GRPC_STATUS } from '../../../history/status.js';
import { percentDecoded } from '../../../primitives/percent-decoded.js';
import type { ExchangeEnd, ExchangeObserver } from '../../../world/protocol.js';
import type { ProtocolRequest } from '../../shared/protocol-request.js';
import { type Content, headerPairs, plainHttp, type Response } from '../content.js';
import { loadMethods, type Method } from './methods.js';

const HEADERS = {
  ':method': 'POST',
  'content-type': 'application/grpc',
  te: 'trailers',
  'grpc-accept-encoding': 'identity',
};
/** A flag for compression, and the length. */
const PREFIX_BYTES = 5;
const GRPC_UNKNOWN = 2;

export function loadGrpc(request: ProtocolRequest): Content {
  const methodAt = loadMethods(request);
  return {
    encode({ path, body }) {
      const [method = '', service] = path.split('?service=');
      const message = methodAt(method).encode(service === undefined ? body : JSON.stringify({ service }));
      const framed = Buffer.concat([Buffer.alloc(PREFIX_BYTES), message]);
      framed.writeUInt32BE(message.length, 1);
      return { headers: { ...HEADERS, ':path': method }, body: framed };
    },

    decode(call, headers, readerFor) {
      if (headers['grpc-status'] !== undefined || headers['content-type']?.startsWith('application/grpc'))
        return readCall(methodAt(call.path.replace(/\?.*/, '')), headers, readerFor);
      // A proxy's error is a rejection. A success that is not gRPC is no answer to the call.
      const status = Number(headers[':status']);
      return status >= 400
        ? plainHttp.decode(call, headers, readerFor)
        : { status, end: () => ({ cause: 'malformed' }) };
    },
  };
}

/** The status comes last, so messages go to the reader for OK, and the text of an error to the reader for its status. */
function readCall(method: Method, headers: IncomingHttpHeaders, readerFor: ExchangeObserver['readerFor']): Response {
  const reader = readerFor?.(GRPC_OK);
  const messages = reader && splitMessages((message) => reader.text(`${method.decode(message)}\n`));
  const end = (trailers = headers): ExchangeEnd => {
    if (trailers['grpc-status'] === undefined) return { cause: 'truncated' };
    const code = Number(trailers['grpc-status']);
    const status = Number.isInteger(code) && code >= 0 && code <= LAST_GRPC_STATUS ? code : GRPC_UNKNOWN;
    const last = status === GRPC_OK ? reader : readerFor?.(status);
    last?.headers?.(headerPairs({ ...headers, ...trailers }));
    if (status !== GRPC_OK) last?.text(percentDecoded(String(trailers['grpc-message'] ?? '')));
    last?.end?.();
    return { status };
  };
  return { status: GRPC_OK, data: messages, end };
}

function splitMessages(onMessage: (message: Buffer) => void): (bytes: Buffer) => void {
  let chunks: Buffer[] = [];
  let [heldBytes, neededBytes] = [0, PREFIX_BYTES];
  return (bytes) => {
    chunks.push(bytes);
    heldBytes += bytes.length;
    if (heldBytes < neededBytes) return;
    let unread = Buffer.concat(chunks);
    for (;;) {
      neededBytes = PREFIX_BYTES + (unread.length < PREFIX_BYTES ? 0 : unread.readUInt32BE(1));
      if (unread.length < neededBytes) break;
      onMessage(unread.subarray(PREFIX_BYTES, neededBytes));
      unread = unread.subarray(neededBytes);
    }
    [chunks, heldBytes] = [[unread], unread.length];
  };
}
