import type { ExchangeEnd } from '../../../core/world/protocol.js';
import { endOfSocket } from '../shared/socket-failure.js';
import { MALFORMED_RESPONSE } from './response-filter.js';

/** undici reports a cut body as any of three errors, so the error is read together with whether a response had begun. */
export function endOfFailure(error: NodeJS.ErrnoException, responseBegan: boolean): ExchangeEnd {
  const { code = '', name, message } = error;
  if (code === 'UND_ERR_INVALID_ARG') return { unsendable: code };
  const unparsable = code === MALFORMED_RESPONSE || (name === 'HTTPParserError' && !/EOF/.test(code + message));
  if (unparsable || code === 'UND_ERR_HEADERS_OVERFLOW' || /^bad (response|upgrade)$/.test(message)) {
    return { cause: 'malformed' };
  }
  return endOfSocket(error, responseBegan);
}
