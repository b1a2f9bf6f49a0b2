import { sum } from 'd3-array';
import * as z from 'zod';
import { LIMITS } from '../../core/config/limits.js';
import { addIssue, section } from '../../core/config/objects.js';
import {
  duration,
  flag,
  integer,
  longDuration,
  longPositiveDuration,
  number,
  oneOf,
  positiveDuration,
} from '../../core/config/scalars.js';
import { restart } from '../../engine/supervisor/schema.js';
import { expectKeys } from '../../judge/expect-schema.js';
import { commonKeys } from '../shared/common-keys.js';
import { checkPlace, expectOfSites, name, sites } from '../shared/model/sites.js';
import { QUEUE_METRICS } from './metrics.js';

export const SITE_METRICS = ['oneWayMs', 'messages', 'enqueueMs', 'returnMs', 'visibleMs', 'missing'] as const;

const seed = integer(0, 2 ** 32 - 1);

// Functions, so that a command builds only the schema of a kind that it reads.
const messages = () =>
  section({
    keys: integer(1, 1e9).prefault(1000).describe('Each message is about one of this many things, drawn at random.'),
    seed: seed.prefault(1),
    nights: integer(1, 3660).prefault(1).describe('How often every site sends its messages.'),
    every: longPositiveDuration.prefault('1d').describe('From one night to the next.'),
    failureRate: number(0, 1).prefault(0).describe('The chance that an attempt fails.'),
    mostAttempts: integer(1, 100).prefault(12).describe('No message needs more attempts than this to succeed.'),
  });

const queue = () =>
  section({
    at: name.optional().describe("Where it is: which of each site's latencies applies."),
    accept: duration.prefault('0').describe('How long it takes to accept a message.'),
    batch: integer(1, 100_000).prefault(10).describe('The most messages in one call of the consumer.'),
    attempts: integer(1, 100)
      .prefault(3)
      .describe('Deliveries, the first included, before a message is a dead letter.'),
    retention: longPositiveDuration.prefault('4d').describe('A message that is older than this expires.'),
    sweep: longPositiveDuration.prefault('1m').describe('How often the queue looks for such messages.'),
    redeliverAfter: duration.prefault('30s').describe("From a consumer's crash until its batch is offered again."),
    order: oneOf(['key', 'none']).prefault('key').describe('Whether the messages of one key keep their order.'),
    shuffle: section({
      seed: seed.prefault(1),
      within: z
        .union([oneOf(['night']), integer(1)])
        .prefault('night')
        .describe('Among how many neighbours a message can move. 1 is not at all.'),
    })
      .prefault({})
      .describe('How an unordered queue mixes them.'),
  });

const consumer = () =>
  section({
    start: duration.prefault('0').describe('Spent once on each batch.'),
    perMessage: duration.prefault('0'),
    outages: z
      .array(section({ at: longDuration.prefault('0'), for: longPositiveDuration }))
      .max(1000, 'has over 1,000. List fewer.')
      .nullish()
      .describe('When it takes no batch.'),
    crashAfter: integer(1).optional().describe('Each generation crashes once it has worked on this many messages.'),
    crashes: integer(0).optional().describe('How many generations do so. By default, all.'),
    startup: duration.prefault('0').describe('From a spawn or a restart until it takes a batch.'),
  });

const result = () =>
  section({
    storeRead: duration.prefault('0'),
    replication: duration.prefault('0').describe('Until a result can be seen from another site.'),
    readAt: oneOf(['another-site', 'same-site']).prefault('another-site'),
  });

const workarounds = () =>
  section({
    putBack: integer(0, 10).prefault(0).describe('How often a dead letter is put back, as a new message.'),
    durableCopy: flag.prefault(false).describe('Write every message elsewhere too, and restore those that expire.'),
    reorderBuffer: positiveDuration
      .optional()
      .describe('Apply the messages of each key in sequence, at the cost of this wait for each.'),
    sequenceCheck: flag.prefault(false).describe('Apply a message only if it is newer than what its key has.'),
  });

export const queueSchema = (findingCodes: readonly string[]) =>
  section({
    ...commonKeys('queue'),
    sites,
    messages: messages().prefault({}).describe('What the sites send.'),
    queue: queue().prefault({}).describe('Its limits.'),
    consumer: consumer().prefault({}).describe('Its costs and its troubles.'),
    supervisor: section({ restart: restart.prefault({}) })
      .prefault({})
      .describe('How a consumer that crashes is restarted.'),
    result: result().prefault({}).describe('How a result gets back to a site.'),
    workarounds: workarounds().prefault({}),
    expect: section({ ...expectKeys(QUEUE_METRICS, findingCodes), sites: expectOfSites(SITE_METRICS) }).optional(),
  }).superRefine((settings, context) => {
    checkPlace(settings.sites, settings.queue.at, context, 'queue', 'at');
    const all = Object.entries(settings.sites);
    for (const [siteName, site] of all) {
      if (site.messages === undefined)
        addIssue(
          context,
          'does not say how many messages it sends. Add messages: 100, for example.',
          'sites',
          siteName,
        );
    }
    const total = settings.messages.nights * sum(all.map(([, site]) => site.messages ?? 1));
    if (total === 0 || total > LIMITS.messages)
      addIssue(context, `send ${total} messages over all the nights. Make that 1 to ${LIMITS.messages}.`, 'sites');
  });

export type QueueSettings = z.output<ReturnType<typeof queueSchema>>;
