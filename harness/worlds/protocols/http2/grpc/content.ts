/** gRPC over HTTP/2: one message out, and any number back. */

import { GRPC_OK, LAST_GRPC_STATUS } from '../../../../core/history/status.js';
import { percentDecoded } from '../../../../core/primitives/percent-decoded.js';
import type { ExchangeEnd, ExchangeObserver, Headers } from '../../../../core/world/protocol.js';
import type { RequestPlan } from '../../../../core/world/spec.js';
import { compressionsIn, decompress } from '../../shared/compression.js';
import type { ProtocolRequest } from '../../shared/protocol-request.js';
import { type Content, plainHttp, type Response } from '../content.js';
import { headerValue } from '../message-rules.js';
import { MessageSplitter, PREFIX_BYTES } from './messages.js';
import { loadMethods, type Method } from './methods.js';

const HEADERS: Headers = [
  ['content-type', 'application/grpc'],
  ['te', 'trailers'],
  ['grpc-accept-encoding', 'identity'],
];
const GRPC_UNKNOWN = 2;

export function loadGrpc(request: ProtocolRequest): Content {
  const methodAt = loadMethods(request);
  return {
    encode({ path, body }) {
      const [method = '', service] = path.split('?service=');
      const message = methodAt(method).encode(service === undefined ? body : JSON.stringify({ service }));
      const framed = Buffer.concat([Buffer.alloc(PREFIX_BYTES), message]);
      framed.writeUInt32BE(message.length, 1);
      return { method: 'POST', path: method, headers: HEADERS, body: framed };
    },

    decode(call, head, readerFor, authority) {
      const { status, headers } = head;
      if (
        headerValue(headers, 'grpc-status') !== undefined ||
        headerValue(headers, 'content-type')?.startsWith('application/grpc')
      )
        return readCall(call, methodAt(call.path.replace(/\?.*/, '')), headers, readerFor, authority);
      // A proxy's error is a rejection. A success that is not gRPC is no answer to the call.
      return status >= 400
        ? plainHttp.decode(call, head, readerFor, authority)
        : { status, end: () => ({ cause: 'malformed' }) };
    },
  };
}

/** The status comes last, so messages go to the reader for OK, and the text of an error to the reader for its status. */
function readCall(
  call: RequestPlan,
  method: Method,
  headers: Headers,
  readerFor: ExchangeObserver['readerFor'],
  authority: string,
): Response {
  const reader = readerFor?.(GRPC_OK);
  const compressions = compressionsIn([headerValue(headers, 'grpc-encoding') ?? []].flat());
  const messages = new MessageSplitter(
    reader &&
      ((bytes, isCompressed) => {
        const message = isCompressed ? decompress(bytes, compressions) : bytes;
        if ('problem' in message) reader.unreadable?.(message.problem);
        else reader.text?.(`${method.decode(message)}\n`);
      }),
  );
  // With no .proto file, only a stream or a list that is being read is taken to be free to have no message.
  const needsMessage = method.replies === 'one' || (method.replies === 'unknown' && !call.stream && !reader);
  const end = (trailers = headers): ExchangeEnd => {
    const stated = headerValue(trailers, 'grpc-status');
    if (stated === undefined) return { cause: 'truncated' };
    const code = Number(stated);
    const status = Number.isInteger(code) && code >= 0 && code <= LAST_GRPC_STATUS ? code : GRPC_UNKNOWN;
    if (status === GRPC_OK) {
      if (messages.isInMessage || (needsMessage && messages.whole === 0)) return { cause: 'truncated' };
      if (method.replies === 'one' && messages.whole > 1) return { cause: 'malformed' };
    }
    const last = status === GRPC_OK ? reader : readerFor?.(status);
    last?.headers?.([...headers.filter(([name]) => headerValue(trailers, name) === undefined), ...trailers], authority);
    if (status !== GRPC_OK) last?.text?.(percentDecoded(headerValue(trailers, 'grpc-message') ?? ''));
    last?.end?.();
    return { status };
  };
  return { status: GRPC_OK, data: messages.add, end };
}
