import type { ExchangeEnd } from '../../../core/world/protocol.js';

/** The harness ran out of descriptors, ports or memory. */
const RESOURCE_ERRORS = new Set(['EMFILE', 'ENFILE', 'EADDRNOTAVAIL', 'EADDRINUSE', 'ENOBUFS', 'ENOMEM']);

/** How a request ends when its socket fails with this error, or closes with none. */
export function endOfSocket(error: NodeJS.ErrnoException | undefined, responseBegan: boolean): ExchangeEnd {
  const code = error?.code ?? '';
  if (RESOURCE_ERRORS.has(code)) return { unsendable: code };
  if (code === 'ECONNREFUSED') return { cause: 'refused' };
  if (code === 'ETIMEDOUT') return { cause: 'timeout' };
  if (responseBegan) return { cause: 'truncated' };
  if (/^(ERR_SSL_|EPROTO$)/.test(code)) return { cause: 'tls-error', tlsError: alertIn(`${code} ${error?.message}`) };
  return { cause: code === 'ECONNRESET' || code === 'EPIPE' ? 'reset' : 'closed' };
}

/** The server's own reason, such as "certificate required". A server that does not speak TLS gives none. */
const alertIn = (message: string): string | undefined =>
  /(?:ssl|tls)\S* alert ([a-z ]+)|tlsv1 (unrecognized name)/.exec(message)?.slice(1).find(Boolean);
