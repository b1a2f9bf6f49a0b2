/** What RFC 9113, section 8, demands of the headers of a request and of a response. */

import type { Headers } from '../../../core/world/protocol.js';
import type { RequestPlan } from '../../../core/world/spec.js';
import { resolveSecrets } from '../../os/environment.js';
import { isSendablePath, isSendableValue } from '../shared/sendable.js';
import type { Encoded } from './content.js';
import { fieldText } from './header-blocks.js';

const OF_CONNECTIONS = new Set(['connection', 'keep-alive', 'proxy-connection', 'transfer-encoding', 'upgrade']);

export interface Origin {
  readonly scheme: 'http' | 'https';
  readonly authority: string;
}

/** Throws if the request cannot be sent. */
export function requestBlock(origin: Origin, request: RequestPlan, { method, path, headers }: Encoded): string {
  if (!isSendablePath(path)) throw new Error('the path cannot be sent');
  let { authority } = origin;
  let fields = '';
  const own = resolveSecrets(request.headers);
  for (const key in own) {
    const [name, value = ''] = [key.toLowerCase(), own[key]];
    if (OF_CONNECTIONS.has(name) || !isSendableValue(value)) throw new Error(`the header ${name} cannot be sent`);
    if (name === 'host') authority = value;
    else if (!headers.some(([other]) => other === name)) fields += fieldText(name, value);
  }
  for (const [name, value] of headers) fields += fieldText(name, value);
  const target = fieldText(':scheme', origin.scheme) + fieldText(':authority', authority) + fieldText(':path', path);
  return fieldText(':method', method) + target + fields;
}

export const headerValue = (headers: Headers, wanted: string): string | undefined =>
  headers.find((header) => header[0] === wanted)?.[1];

export const areRegular = (headers: Headers): boolean =>
  headers.every((header) => !/^:|[A-Z]/.test(header[0]) && !OF_CONNECTIONS.has(header[0]));

export interface ResponseHead {
  readonly status: number;
  /** Without the status. */
  readonly headers: Headers;
  /** How long the body must be. Undefined if the head does not say. */
  readonly bodyBytes: number | undefined;
}

/** Undefined if the head is malformed. */
export function responseHead(fields: Headers, method: string): ResponseHead | undefined {
  const [first, headers] = [fields[0], fields.slice(1)];
  if (first?.[0] !== ':status' || !/^(?!101)[1-9]\d\d$/.test(first[1]) || !areRegular(headers)) return undefined;
  const status = Number(first[1]);
  let length: number | undefined;
  for (const header of headers) {
    if (header[0] !== 'content-length') continue;
    if (length !== undefined || !/^\d+$/.test(header[1])) return undefined;
    length = Number(header[1]);
  }
  return { status, headers, bodyBytes: method === 'HEAD' || status === 204 || status === 304 ? 0 : length };
}
