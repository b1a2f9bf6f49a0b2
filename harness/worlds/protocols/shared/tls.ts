import { readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { resolve } from 'node:path';
import type { TLSSocket } from 'node:tls';
import { problemAt } from '../../../core/config/problems.js';
import { mapDefined } from '../../../core/primitives/amounts.js';
import { BadInputError } from '../../../core/primitives/bad-input.js';
import type { ProtocolRequest } from './protocol-request.js';

export interface TlsClient {
  readonly serverName: string;
  secure(socket: Socket): TLSSocket;
}

/** Takes any certificate, since the other end is the run's own worker on loopback. Undefined for a plan without TLS. */
export async function loadTls(request: ProtocolRequest, alpn: 'http/1.1' | 'h2'): Promise<TlsClient | undefined> {
  const { tls, cwd } = request;
  if (!tls) return undefined;
  const { connect, createSecureContext } = await import('node:tls');
  const { serverName = 'localhost' } = tls;
  const orBadInput = <Value>(key: 'cert' | 'key', fix: string, make: () => Value): Value => {
    try {
      return make();
    } catch (error) {
      const { code, reason = code } = error as NodeJS.ErrnoException & { reason?: string };
      throw new BadInputError(
        problemAt(request, ['worker', 'tls', key], `"${tls[key] ?? tls.cert}" cannot be used (${reason}). ${fix}`),
      );
    }
  };
  const read = (key: 'cert' | 'key'): Buffer | undefined =>
    mapDefined(tls[key], (file) =>
      orBadInput(key, "The path starts from the worker's folder.", () => readFileSync(resolve(cwd, file))),
    );

  const cert = read('cert');
  const key = read('key') ?? cert;
  if (cert) orBadInput('cert', 'Name a certificate in PEM format.', () => createSecureContext({ cert }));
  const secureContext = orBadInput('key', "Name the certificate's own key, in PEM format and with no passphrase.", () =>
    createSecureContext({ cert, key }),
  );
  return {
    serverName,
    secure: (socket) =>
      connect({ socket, secureContext, servername: serverName, ALPNProtocols: [alpn], rejectUnauthorized: false }),
  };
}
