import type { Decision } from '../../core/history/events.js';
import type { ModelWorld } from '../../core/world/world.js';
import { type Exit, restartDecider } from '../../engine/supervisor/restart.js';
import type { Broker } from './broker.js';
import type { QueuePlan } from './plan.js';
import { idsOf, type Message } from './sender.js';
import type { Store } from './store.js';

const CRASH_CODE = 9;

/** Takes one batch at a time, crashes when it is told to, and is restarted by the supervisor's own policy. */
export class Consumer {
  state: 'starting' | 'idle' | 'busy' | 'gone' = 'starting';

  readonly #world: ModelWorld;
  readonly #plan: QueuePlan;
  readonly #broker: Broker;
  readonly #store: Store;
  readonly #changed: () => void;
  readonly #decide: (exit: Exit) => Decision;
  #generation = 0;
  #spawnedMs = 0;
  #untilCrash = Infinity;

  constructor(world: ModelWorld, plan: QueuePlan, broker: Broker, store: Store, changed: () => void) {
    this.#world = world;
    this.#plan = plan;
    this.#broker = broker;
    this.#store = store;
    this.#changed = changed;
    this.#decide = restartDecider(plan.consumer.restart);
    this.#spawn();
  }

  /** Call only while the consumer is idle. */
  takeBatch(): void {
    const batch = this.#broker.take();
    if (batch.length === 0) return;
    const { clock, journal } = this.#world;
    const { startMs, perMessageMs } = this.#plan.consumer;
    const beganMs = clock.nowMs();
    const { worked, unfinished, tried } = this.#workOn(batch);
    const crashed = this.#untilCrash === 0;
    this.state = 'busy';

    clock.after(startMs + tried * perMessageMs, () => {
      journal.record({
        type: 'batch-ended',
        atMs: clock.nowMs(),
        beganMs,
        startedMs: beganMs + startMs,
        ids: idsOf(batch),
        worked: worked.length < batch.length ? idsOf(worked) : undefined,
        written: this.#store.apply(worked),
        crashed: crashed || undefined,
      });
      this.state = 'idle';
      if (crashed) this.#crash(batch);
      else this.#broker.settle(batch, unfinished);
    });
  }

  #workOn(batch: readonly Message[]): { worked: Message[]; unfinished: Message[]; tried: number } {
    const [worked, unfinished]: [Message[], Message[]] = [[], []];
    // To keep a key in order, what follows its failed message is handed back untried, at no cost in attempts.
    const heldKeys = new Set<number>();
    let tried = 0;
    for (const message of batch) {
      if (heldKeys.has(message.key)) {
        unfinished.push(message);
        continue;
      }
      // After a crash, the queue cannot know which of the batch were reached.
      message.attempts++;
      if (this.#untilCrash === 0) continue;
      this.#untilCrash--;
      tried++;
      const fails = message.failuresLeft-- > 0;
      (fails ? unfinished : worked).push(message);
      if (fails && !this.#plan.queue.shuffle) heldKeys.add(message.key);
    }
    return { worked, unfinished, tried };
  }

  #spawn(): void {
    const { clock, journal } = this.#world;
    const { crashAfter, crashes, startupMs } = this.#plan.consumer;
    const generation = ++this.#generation;
    this.#spawnedMs = clock.nowMs();
    this.#untilCrash = generation <= crashes ? crashAfter : Infinity;
    journal.record({ type: 'spawned', atMs: this.#spawnedMs, generation, pid: generation });
    clock.after(startupMs, () => {
      journal.record({ type: 'ready', atMs: clock.nowMs(), generation });
      this.state = 'idle';
      this.#changed();
    });
  }

  #crash(batch: readonly Message[]): void {
    const { clock, journal } = this.#world;
    const [atMs, generation] = [clock.nowMs(), this.#generation];
    const decision = this.#decide({ atMs, uptimeMs: atMs - this.#spawnedMs, status: CRASH_CODE });
    journal.record({ type: 'exited', atMs, generation, code: CRASH_CODE, signal: null });
    journal.record({ type: 'decided', atMs, generation, ...decision });
    this.state = decision.decision === 'restart' ? 'starting' : 'gone';
    if (decision.decision === 'restart') clock.after(decision.delayMs, () => this.#spawn());
    this.#broker.abandon(batch);
  }
}
