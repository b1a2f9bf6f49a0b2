/** The keys that describe one request, be it of a phase, a mix, a flow or a login. */

import * as z from 'zod';
import { headerName, headerValue } from '../../core/config/headers.js';
import { addIssue, fromEnv, section } from '../../core/config/objects.js';
import { integer, oneOf, text, textLike, urlPath } from '../../core/config/scalars.js';
import { leavesOf, valueAt } from '../../core/primitives/key-path.js';
import { BUILT_IN_NAMES } from './placeholders.js';

const MANAGED_HEADERS = ['connection', 'content-length', 'expect', 'keep-alive', 'transfer-encoding', 'upgrade'];

const status = integer(0, 599);

export const method = oneOf(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']);
export const headers = z.record(headerName, z.union([headerValue, fromEnv]));
export const okStatus = z.union([
  status,
  z.array(status).min(1, 'is empty. List statuses, such as [200, 404].'),
  section({ min: status, max: status }),
]);

export const routeName = textLike(/^[A-Za-z][\w-]{0,63}$/, 'a name that starts with a letter, such as order');
export const pathOrAddress = textLike(
  /^(\/[!-~]*|\{[A-Za-z]\w*\})$/,
  'a path such as /orders/{order}, percent-encoded and with no host, or one kept address, such as "{location}"',
);

export const requestKeys = {
  path: urlPath.optional(),
  method: method.optional(),
  headers: headers.optional(),
  body: text.optional(),
  json: z.unknown().optional().describe('A body of any JSON value. Content-Type is set.'),
};

export type RequestSettings = z.output<z.ZodObject<typeof requestKeys>>;

export function checkRequest({ headers = {}, body, json }: RequestSettings, context: z.RefinementCtx): void {
  for (const name of Object.keys(headers)) {
    if (MANAGED_HEADERS.includes(name.toLowerCase()))
      addIssue(context, 'is set by exitdrill. Remove it; load.connections chooses keep-alive.', 'headers', name);
  }
  if (body !== undefined && json !== undefined)
    addIssue(context, 'cannot stand beside body. Keep one of the two.', 'json');
  for (const [path, value] of leavesOf(json, ['json'])) {
    if (typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER))
      addIssue(context, 'is too large a number to be sent exactly. Quote it, or write the text under body.', ...path);
    // YAML reads an unquoted {id} as a mapping with one empty key.
    if (
      value === null &&
      path.length > 1 &&
      BUILT_IN_NAMES.includes(String(path.at(-1))) &&
      Object.keys(valueAt({ json }, path.slice(0, -1)) as object).length === 1
    )
      addIssue(
        context,
        `is a mapping to YAML. For the placeholder, quote it: "{${path.at(-1)}}".`,
        ...path.slice(0, -1),
      );
  }
}
