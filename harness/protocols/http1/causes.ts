import type { ExchangeEnd } from '../../world/protocol.js';
import { MALFORMED_RESPONSE } from './response-filter.js';

/** The harness ran out of descriptors, ports or memory. */
const RESOURCE_ERRORS = new Set(['EMFILE', 'ENFILE', 'EADDRNOTAVAIL', 'EADDRINUSE', 'ENOBUFS', 'ENOMEM']);

/** undici reports a cut body as any of three errors, so the error is read together with whether a response had begun. */
export function endOfFailure({ code = '', name, message }: NodeJS.ErrnoException, responseBegan: boolean): ExchangeEnd {
  if (RESOURCE_ERRORS.has(code) || code === 'UND_ERR_INVALID_ARG') return { unsendable: code };
  if (code === 'ECONNREFUSED') return { cause: 'refused' };
  if (code === 'ETIMEDOUT') return { cause: 'timeout' };

  const unparsable = code === MALFORMED_RESPONSE || (name === 'HTTPParserError' && !/EOF/.test(code + message));
  if (unparsable || code === 'UND_ERR_HEADERS_OVERFLOW' || /^bad (response|upgrade)$/.test(message)) {
    return { cause: 'malformed' };
  }
  if (responseBegan) return { cause: 'truncated' };
  return { cause: code === 'ECONNRESET' || code === 'EPIPE' ? 'reset' : 'closed' };
}
