import * as z from 'zod';
import { LIMITS } from '../config/limits.js';
import { addIssue, fromEnv, keysGiven, section } from '../config/objects.js';
import { duration, flag, integer, oneOf, positiveDuration, rate, text, textLike, urlPath } from '../config/scalars.js';

const SHAPES = ['burst', 'requests+interval', 'rate+duration'];
const MANAGED_HEADERS = ['connection', 'content-length', 'expect', 'keep-alive', 'transfer-encoding', 'upgrade'];

export const START_EVENTS = ['ready', 'settled', 'signalled', 'restarted'] as const;
export const HEADER_VALUE = /^[\t -~]*$/;

const status = integer(100, 599);
const headerName = textLike(/^[\w!#$%&'*+.^`|~-]+$/, 'a header name, such as X-Request-Id');
const headerValue = textLike(HEADER_VALUE, 'one line of ASCII text');

export const phase = section({
  burst: integer(1, LIMITS.burst).optional().describe('This many requests at once.'),
  requests: integer(1, LIMITS.requests).optional().describe('This many requests, one every interval.'),
  interval: positiveDuration.optional(),
  rate: rate.optional().describe('Evenly spaced requests, for the duration.'),
  duration: positiveDuration.optional(),
  start: z
    .union([oneOf(START_EVENTS), duration])
    .optional()
    .describe(
      'An event, or a time after launch. By default: ready for the first phase, then the end of the one before.',
    ),
  after: duration.prefault('0').describe('A wait between that start and the first request.'),
  path: urlPath.prefault('/'),
  method: oneOf(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']).prefault('GET'),
  headers: z.record(headerName as z.ZodType<string, string>, z.union([headerValue, fromEnv])).optional(),
  body: text.optional(),
  connections: oneOf(['fresh', 'keep-alive', 'silent']).prefault('fresh'),
  followUp: flag
    .prefault(false)
    .describe('When a response promises keep-alive, send one more request on that connection at once.'),
  retries: integer(0, 10)
    .prefault(0)
    .describe('Send a request again, up to so many times, if it is dropped or gets a 502, 503 or 504.'),
  retryAfter: duration.prefault('0'),
  holdBack: positiveDuration.optional().describe('Send the last byte of each request this much later than the rest.'),
  hangUp: duration
    .optional()
    .describe('Close the connection this long after the request is written. Such requests are not counted.'),
  readAfter: positiveDuration.optional().describe('Once a response has begun, read no more of it for this long.'),
  stream: oneOf(['http', 'websocket'])
    .optional()
    .describe('The response has no end: the client stays until its timeout.'),
  release: duration
    .optional()
    .describe('During a stop, close idle connections and streams this long after the last request.'),
  timeout: positiveDuration.prefault('10s').describe('A request with no complete response by then is dropped.'),
  okStatus: z
    .union([
      status,
      z.array(status).min(1, 'is empty. List statuses, such as [200, 404].'),
      section({ min: status, max: status }),
    ])
    .prefault({ min: 200, max: 299 })
    .describe('The statuses that count as answered: one, a list, or {min, max}.'),
}).superRefine((value, context) => {
  const given = keysGiven(value, ['burst', 'requests', 'interval', 'rate', 'duration']);
  if (!SHAPES.includes(given.join('+'))) {
    const cause = given.length === 0 ? 'says nothing about how much to send' : `has ${given.join(' and ')}`;
    addIssue(context, `${cause}. Write {burst}, {requests, interval} or {rate, duration}.`);
  }
  if (value.followUp && value.connections !== 'keep-alive') {
    addIssue(context, 'needs a connection to reuse. Add connections: keep-alive.', 'followUp');
  }
  const uncounted = value.connections === 'silent' ? 'connections: silent' : value.hangUp !== undefined && 'hangUp';
  const clashes = {
    stream: value.stream,
    retries: value.retries,
    followUp: value.followUp,
    hangUp: uncounted !== 'hangUp' && value.hangUp,
  };
  for (const [key, given] of uncounted ? Object.entries(clashes) : [])
    if (given) addIssue(context, `cannot stand beside ${uncounted}. Put it in a phase of its own.`, key);
  for (const name of Object.keys(value.headers ?? {})) {
    if (MANAGED_HEADERS.includes(name.toLowerCase())) {
      addIssue(context, 'is set by exitdrill. Remove it; load.connections chooses keep-alive.', 'headers', name);
    }
  }
});

export const load = z.union([
  phase,
  z
    .array(phase)
    .min(1, 'is empty. Add a phase, such as { burst: 6 }.')
    .max(LIMITS.phases, `is over the limit of ${LIMITS.phases} phases. Merge some.`),
]);

export type PhaseSettings = z.output<typeof phase>;
