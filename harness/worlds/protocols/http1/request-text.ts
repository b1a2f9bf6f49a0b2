import type { RequestPlan } from '../../../core/world/spec.js';
import { isSendablePath, isSendableValue } from '../shared/sendable.js';

/** These state a length even when it is 0. */
const METHODS_WITH_BODY = ['POST', 'PUT', 'PATCH'];

/** A request as it is written, with one character for each byte. Undefined if its path or a header would break the syntax. */
export function requestText(
  request: RequestPlan,
  headers: Readonly<Record<string, string>>,
  authority: string,
): string | undefined {
  const { method, path, body = '' } = request;
  if (!isSendablePath(path)) return undefined;
  let host = authority;
  let lines = connectionLines(request);
  for (const name in headers) {
    const value = headers[name] ?? '';
    if (!isSendableValue(value)) return undefined;
    if (/^host$/i.test(name)) host = value;
    else if (!/^(connection|content-length)$/i.test(name)) lines += `${name}: ${value}\r\n`;
  }
  const length = body === '' ? 0 : Buffer.byteLength(body);
  if (length > 0 || METHODS_WITH_BODY.includes(method)) lines += `content-length: ${length}\r\n`;
  const bytes = length === body.length ? body : Buffer.from(body).toString('latin1');
  return `${method} ${path} HTTP/1.1\r\nhost: ${host}\r\n${lines}\r\n${bytes}`;
}

/** A browser asks for a stream on a kept-alive connection, and some servers serve one in no other way. */
function connectionLines({ connections, stream }: RequestPlan): string {
  if (stream === 'websocket') return 'connection: upgrade\r\nupgrade: websocket\r\n';
  return connections === 'keep-alive' || stream ? 'connection: keep-alive\r\n' : 'connection: close\r\n';
}
