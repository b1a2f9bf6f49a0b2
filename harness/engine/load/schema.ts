import * as z from 'zod';
import { LIMITS } from '../../core/config/limits.js';
import { addIssue, keysGiven, section } from '../../core/config/objects.js';
import {
  duration,
  flag,
  integer,
  nonEmptyText,
  oneOf,
  positiveDuration,
  rate,
  urlPath,
} from '../../core/config/scalars.js';
import { flow } from './flows/schema.js';
import { checkRequest, method, okStatus, requestKeys, routeName } from './request-schema.js';

const SHAPES = [
  'burst',
  'requests+interval',
  'rate+duration',
  'rate+until',
  'clients+duration',
  'clients+requests+duration',
];
export const START_EVENTS = ['ready', 'settled', 'signalled', 'restarted'] as const;
const route = section({
  weight: integer(1, 1000).prefault(1).describe('Its share of the requests, against the other weights.'),
  ...requestKeys,
  okStatus: okStatus.optional(),
}).superRefine(checkRequest);

const mix = z
  .record(routeName, route)
  .refine((routes) => Object.keys(routes).length > 0, 'is empty. Add a route, such as browse: { path: /products }.')
  .refine(
    (routes) => Object.keys(routes).length <= LIMITS.routes,
    `is over the limit of ${LIMITS.routes} routes. Merge some.`,
  );

export const phase = section({
  burst: integer(1, LIMITS.burst).optional().describe('This many requests at once.'),
  requests: integer(1, LIMITS.requests)
    .optional()
    .describe('This many requests, one every interval. With clients, at most this many.'),
  interval: positiveDuration.optional(),
  sequential: flag
    .optional()
    .describe(
      'Count the interval from the end of the request before, and let each request and retry wait for a worker.',
    ),
  rate: rate.optional().describe('Evenly spaced requests, for the duration.'),
  duration: positiveDuration.optional(),
  until: oneOf(['deployed', 'recovered'])
    .optional()
    .describe(
      'In place of duration: go on until a second after the last deploy, or until the worker has recovered from the faults on services.',
    ),
  clients: integer(1, LIMITS.burst)
    .optional()
    .describe('Up to this many clients, for the duration. Each sends its next request when its last has ended.'),
  whileMemoryGrows: positiveDuration
    .optional()
    .describe("With clients: go on past the duration while the worker's memory grows, for at most this long in all."),
  start: z
    .union([oneOf(START_EVENTS), duration])
    .optional()
    .describe(
      'An event, or a time after launch. By default: ready for the first phase, then the end of the one before.',
    ),
  after: duration.prefault('0').describe('A wait between that start and the first request.'),
  warmUp: positiveDuration
    .optional()
    .describe("First send the phase's request, uncounted, until the worker has answered one or this time is over."),
  overlap: flag.optional().describe('Begin without waiting for the schedule of the phase before to end.'),
  ...requestKeys,
  path: urlPath.prefault('/'),
  method: method.prefault('GET'),
  mix: mix
    .optional()
    .describe("Named requests, dealt by weight. Each takes what it does not say from the phase's own keys."),
  flow: flow
    .optional()
    .describe(
      "Requests that one client sends in order. The phase's schedule then begins flows, and lends them its headers.",
    ),
  lastStepOnly: flag
    .optional()
    .describe(
      "Send each flow's earlier steps before the phase begins, uncounted. The schedule then sends its last step.",
    ),
  connections: oneOf(['fresh', 'keep-alive', 'silent']).prefault('fresh'),
  followUp: flag
    .prefault(false)
    .describe('When a response promises keep-alive, send one more request on that connection at once.'),
  retries: integer(0, 10)
    .prefault(0)
    .describe('Send a request again, up to so many times, if it is dropped or gets a 502, 503 or 504.'),
  retryAfter: duration.prefault('0'),
  holdBack: positiveDuration.optional().describe('Send the last byte of each request this much later than the rest.'),
  holdUntilSignal: integer(1, LIMITS.faults)
    .optional()
    .describe('Count holdBack from the signal with this number, and not from the sending.'),
  hangUp: duration
    .optional()
    .describe('Close the connection this long after the request is written. Such requests are not counted.'),
  readAfter: positiveDuration.optional().describe('Once a response has begun, read no more of it for this long.'),
  stream: oneOf(['http', 'websocket'])
    .optional()
    .describe('The response has no end: the client stays until its timeout.'),
  messages: section({
    text: nonEmptyText.describe('What each message says.'),
    interval: positiveDuration.prefault('50ms'),
    reply: nonEmptyText.optional().describe('Only a message that contains this text is a reply. By default, any.'),
  })
    .optional()
    .describe('Send messages on each WebSocket for as long as it is open, and count the replies.'),
  release: duration
    .optional()
    .describe('During a stop, close idle connections and streams this long after the last request.'),
  timeout: positiveDuration.prefault('10s').describe('A request with no complete response by then is dropped.'),
  okStatus: okStatus
    .prefault({ min: 200, max: 299 })
    .describe('The statuses that count as answered: one, a list, or {min, max}.'),
}).superRefine((value, context) => {
  const given = keysGiven(value, ['burst', 'clients', 'requests', 'interval', 'rate', 'duration', 'until']);
  if (!SHAPES.includes(given.join('+'))) {
    const cause = given.length === 0 ? 'says nothing about how much to send' : `has ${given.join(' and ')}`;
    addIssue(context, `${cause}. Write {burst}, {requests, interval} or {rate, duration}.`);
  }
  if (value.whileMemoryGrows && !value.clients)
    addIssue(context, 'applies only to {clients, duration}. Remove it, or write that shape.', 'whileMemoryGrows');
  for (const key of value.clients ? (['overlap', 'lastStepOnly'] as const) : [])
    if (value[key]) addIssue(context, 'cannot stand beside clients. Remove it, or write {rate, duration}.', key);
  if (value.sequential && value.interval === undefined)
    addIssue(context, 'applies only to {requests, interval}. Remove it, or write that shape.', 'sequential');
  if (value.followUp && value.connections !== 'keep-alive') {
    addIssue(context, 'needs a connection to reuse. Add connections: keep-alive.', 'followUp');
  }
  if (value.messages && value.stream !== 'websocket')
    addIssue(context, 'need a WebSocket. Add stream: websocket.', 'messages');
  const uncounted = value.connections === 'silent' ? 'connections: silent' : value.hangUp !== undefined && 'hangUp';
  const clashes = {
    stream: value.stream,
    retries: value.retries,
    followUp: value.followUp,
    hangUp: uncounted !== 'hangUp' && value.hangUp,
  };
  for (const [key, given] of uncounted ? Object.entries(clashes) : [])
    if (given) addIssue(context, `cannot stand beside ${uncounted}. Put it in a phase of its own.`, key);
  if (value.lastStepOnly && !value.flow)
    addIssue(context, 'needs a flow. Add one, or remove this key.', 'lastStepOnly');
  if (value.flow) {
    const ofOneRequest = {
      path: value.path !== '/',
      method: value.method !== 'GET',
      body: value.body,
      json: value.json,
    };
    for (const [key, given] of Object.entries(ofOneRequest))
      if (given) addIssue(context, 'cannot stand beside flow. Move it into a step.', key);
    const { mix, stream } = value;
    const { followUp, hangUp } = value.lastStepOnly ? { followUp: false, hangUp: undefined } : value;
    for (const [key, given] of Object.entries({
      mix,
      stream,
      followUp,
      hangUp,
      connections: value.connections === 'silent',
    }))
      if (given) addIssue(context, 'cannot stand beside flow. Put it in a phase of its own, with overlap: true.', key);
  }
  if (value.holdUntilSignal && !value.holdBack)
    addIssue(context, 'says when holdBack begins to count. Add holdBack, such as 200ms.', 'holdUntilSignal');
  if (value.warmUp && value.stream)
    addIssue(context, 'cannot wait for a stream to end. Warm up in an earlier phase.', 'warmUp');
  if (value.overlap && value.start === 'settled')
    addIssue(context, 'cannot stand beside "start: settled", which waits for earlier requests. Remove one.', 'overlap');
  checkRequest(value, context);
});

export const load = z.union([
  phase,
  z
    .array(phase)
    .min(1, 'is empty. Add a phase, such as { burst: 6 }.')
    .max(LIMITS.phases, `is over the limit of ${LIMITS.phases} phases. Merge some.`),
]);

export type PhaseSettings = z.output<typeof phase>;
export type RouteSettings = z.output<typeof route>;
