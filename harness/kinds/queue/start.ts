import type { ModelWorld } from '../../core/world/world.js';
import { scheduleOutages } from '../shared/model/outages.js';
import { recordEnd } from '../shared/record-end.js';
import { Broker } from './broker.js';
import { Consumer } from './consumer.js';
import type { QueuePlan } from './plan.js';
import { type Message, Sender } from './sender.js';
import { Store } from './store.js';

/** Sends every night's messages through the queue. It is over when each has ended, and the sites have read their results. */
export function startQueue(world: ModelWorld, plan: QueuePlan): void {
  const { clock, journal } = world;
  const { putBack, durableCopy } = plan.workarounds;
  const sender = new Sender(world, plan);
  const store = new Store(plan.workarounds);
  let nightsToCome = plan.messages.nights;
  /** Expired, and safe in the durable copy until the consumer can take them. */
  let toRestore: Message[] = [];
  let over = false;

  const sendAgain = (messages: readonly Message[], again: 'put-back' | 'restored'): void => {
    if (messages.length > 0) broker.offer(sender.sendAgain(messages, again));
  };
  const advance = (): void => {
    if (consumer.state === 'idle' && !isDown()) {
      sendAgain(toRestore.splice(0), 'restored');
      consumer.takeBatch();
    }
    if (over || nightsToCome > 0 || broker.remaining > 0 || (toRestore.length > 0 && consumer.state !== 'gone')) return;
    over = true;
    journal.record({ type: 'store-closed', atMs: clock.nowMs(), ...store.close() });
    readResults(world, plan);
  };

  const broker = new Broker(world, plan.queue, {
    changed: advance,
    deadLettered: (messages) =>
      sendAgain(
        messages.filter((message) => message.putBack < putBack),
        'put-back',
      ),
    expired: (messages) => {
      if (durableCopy) toRestore = toRestore.concat(messages.filter(({ id, origin }) => id === origin));
    },
  });
  const consumer = new Consumer(world, plan, broker, store, advance);
  const isDown = scheduleOutages(world, plan.consumer.outages, advance);

  for (let night = 0; night < plan.messages.nights; night++) {
    clock.at(night * plan.messages.everyMs, () =>
      sender.sendNight((messages) => {
        nightsToCome--;
        broker.offer(messages);
        advance();
      }),
    );
  }
}

function readResults(world: ModelWorld, { sites, result }: QueuePlan): void {
  const { clock, journal } = world;
  const writtenMs = clock.nowMs();
  const askedMs = writtenMs + result.visibleAfterMs;
  let reading = sites.length;
  for (const { name: site, oneWayMs } of sites) {
    clock.at(askedMs + 2 * oneWayMs + result.storeReadMs, () => {
      journal.record({ type: 'result-read', atMs: clock.nowMs(), site, writtenMs, askedMs });
      if (--reading === 0) recordEnd(world, { reason: 'complete' });
    });
  }
}
