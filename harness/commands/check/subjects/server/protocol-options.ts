/** The options of `check` that say how the server is reached, as keys of an experiment. */

import { relative } from 'node:path';
import { mapDefined } from '../../../../core/primitives/amounts.js';
import type { Section } from '../../check-target.js';
import type { ServerTarget } from './server-target.js';

export function protocolKeysOf({
  protocol,
  tls,
  serverName,
  clientCert,
  clientKey,
  proto,
  base,
}: ServerTarget): Section {
  const own = base?.worker.tls;
  // The worker's folder may be another than the one that the options were typed in.
  const found = (file: string): string => relative(base?.worker.cwd ?? '.', file);
  const given = { serverName, cert: mapDefined(clientCert, found), key: mapDefined(clientKey, found) };
  const stated = Object.entries(given).filter(([, value]) => value !== undefined);
  return {
    protocol,
    tls: stated.length > 0 ? { ...(typeof own === 'object' && own), ...Object.fromEntries(stated) } : own || tls,
    proto: proto?.map(found) ?? base?.worker.proto,
  };
}

/** For gRPC, what is no path names a service of the health check. */
export const probeKeysOf = (route: string | undefined, { protocol }: ServerTarget): Section =>
  protocol === 'grpc' && route?.startsWith('/') === false
    ? { http: undefined, grpc: route }
    : { http: route, grpc: undefined };
