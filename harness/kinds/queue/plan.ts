import { mapDefined, ms } from '../../core/primitives/amounts.js';
import type { Span } from '../../core/primitives/span.js';
import { type RestartPolicy, restartPolicy } from '../../engine/supervisor/policy.js';
import { oneWayMs } from '../shared/model/sites.js';
import type { QueueSettings } from './schema.js';

export interface QueuePlan {
  readonly sites: readonly { readonly name: string; readonly messages: number; readonly oneWayMs: number }[];
  readonly messages: Omit<QueueSettings['messages'], 'every'> & { readonly everyMs: number };
  readonly queue: {
    readonly acceptMs: number;
    readonly batch: number;
    readonly attempts: number;
    readonly retentionMs: number;
    readonly sweepMs: number;
    readonly redeliverAfterMs: number;
    /** Absent for a queue that keeps the order of each key. */
    readonly shuffle?: { readonly seed: number; readonly within: number };
  };
  readonly consumer: {
    readonly startMs: number;
    readonly perMessageMs: number;
    readonly outages: readonly Span[];
    readonly crashAfter: number;
    readonly crashes: number;
    readonly startupMs: number;
    readonly restart: RestartPolicy;
  };
  readonly result: { readonly storeReadMs: number; readonly visibleAfterMs: number };
  readonly workarounds: Omit<QueueSettings['workarounds'], 'reorderBuffer'> & { readonly bufferWaitMs?: number };
}

export function queuePlan(settings: QueueSettings): QueuePlan {
  const { sites, messages, queue, consumer, supervisor, result, workarounds } = settings;
  const { seed, within } = queue.shuffle;
  return {
    sites: Object.entries(sites).map(([name, site]) => ({
      name,
      messages: site.messages ?? 0,
      oneWayMs: oneWayMs(site, queue.at),
    })),
    messages: { ...messages, everyMs: ms(messages.every) },
    queue: {
      acceptMs: ms(queue.accept),
      batch: queue.batch,
      attempts: queue.attempts,
      retentionMs: ms(queue.retention),
      sweepMs: ms(queue.sweep),
      redeliverAfterMs: ms(queue.redeliverAfter),
      shuffle: queue.order === 'none' ? { seed, within: within === 'night' ? Infinity : within } : undefined,
    },
    consumer: {
      startMs: ms(consumer.start),
      perMessageMs: ms(consumer.perMessage),
      outages: (consumer.outages ?? []).map((outage) => ({
        fromMs: ms(outage.at),
        toMs: ms(outage.at) + ms(outage.for),
      })),
      crashAfter: consumer.crashAfter ?? Infinity,
      crashes: consumer.crashes ?? Infinity,
      startupMs: ms(consumer.startup),
      restart: restartPolicy(supervisor.restart),
    },
    result: {
      storeReadMs: ms(result.storeRead),
      visibleAfterMs: result.readAt === 'another-site' ? ms(result.replication) : 0,
    },
    workarounds: { ...workarounds, bufferWaitMs: mapDefined(workarounds.reorderBuffer, ms) },
  };
}
