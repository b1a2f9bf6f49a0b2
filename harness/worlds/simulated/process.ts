import type { Signal } from '../../core/primitives/signals.js';
import type { ExchangeEnd } from '../../core/world/protocol.js';
import { recordNow } from '../../core/world/record-now.js';
import type { World } from '../../core/world/world.js';
import type { FixturePlan } from '../../engine/launchers/fixture/launcher.js';
import { FixtureWorker, type Host, type Report, STOP_SIGNALS } from '../../engine/launchers/fixture/worker.js';

/** A request on its way through a simulated process. */
export interface Call {
  readonly id: number | undefined;
  readonly path: string;
  readonly keepAlive: boolean;
  stage: 'queued' | 'read';
  /** Undefined once the client has gone. */
  ended: ((end: ExchangeEnd) => void) | undefined;
}

const HARMLESS_SIGNALS: readonly Signal[] = ['SIGWINCH', 'SIGCONT'];

/** What the kernel and Node do for the real fixture worker: scheduling, signals, a listening socket, an exit. */
export class SimulatedProcess implements Host {
  readonly generation: number;
  readonly calls = new Set<Call>();
  alive = true;
  listening = false;
  idleConnections = 0;
  readonly #world: Pick<World, 'clock' | 'journal'>;
  readonly #worker: FixtureWorker;
  #started = false;
  #hung = false;
  /** Defined while the process is frozen: the actions to run on SIGCONT. */
  #deferred: (() => void)[] | undefined;

  constructor(generation: number, plan: FixturePlan, startMs: number, world: Pick<World, 'clock' | 'journal'>) {
    this.generation = generation;
    this.#world = world;
    this.#worker = new FixtureWorker(plan, this);
    this.after(startMs, () => {
      this.#started = true;
      this.#worker.start();
    });
  }

  get heldBytes(): number {
    return this.#worker.heldBytes;
  }

  receive(call: Call): void {
    this.calls.add(call);
    this.after(0, () => {
      call.stage = 'read';
      this.#worker.request({
        path: call.path,
        respond: (status, keepAlive, sent) => {
          const keptAlive = keepAlive && call.keepAlive && call.ended !== undefined;
          if (keptAlive) this.idleConnections++;
          this.#end(call, { status, keptAlive });
          sent();
        },
      });
    });
  }

  closeIdle(): number {
    const closed = this.idleConnections;
    this.idleConnections = 0;
    return closed;
  }

  signal(signal: Signal): void {
    if (signal === 'SIGSTOP') {
      this.#deferred ??= [];
    } else if (signal === 'SIGCONT') {
      const deferred = this.#deferred ?? [];
      this.#deferred = undefined;
      for (const action of deferred) this.after(0, action);
    } else if (this.#started && STOP_SIGNALS.some((handled) => handled === signal)) {
      this.after(0, () => this.#worker.signal(signal));
    } else if (!HARMLESS_SIGNALS.includes(signal)) {
      this.#world.clock.after(0, () => this.#die(null, signal));
    }
  }

  listen(): void {
    this.listening = true;
    recordNow(this.#world, 'listening', { generation: this.generation });
  }

  stopListening(): void {
    this.listening = false;
  }

  after(delayMs: number, action: () => void): void {
    this.#world.clock.after(delayMs, () => {
      if (this.#deferred) this.#deferred.push(action);
      else if (this.alive && !this.#hung) action();
    });
  }

  allocate(): null {
    return null;
  }

  report(report: Report): void {
    recordNow(this.#world, 'reported', { generation: this.generation, ...report });
  }

  log(line: string): void {
    recordNow(this.#world, 'logged', { generation: this.generation, line });
  }

  hang(): void {
    this.#hung = true;
  }

  exit(code: number): void {
    this.#die(code, null);
  }

  #die(code: number | null, signal: Signal | null): void {
    if (!this.alive) return;
    this.alive = false;
    this.listening = false;
    this.idleConnections = 0;
    // The kernel resets a connection that holds unread bytes, and closes the others cleanly.
    for (const call of this.calls) this.#end(call, { cause: call.stage === 'read' ? 'closed' : 'reset' });
    recordNow(this.#world, 'exited', { generation: this.generation, code, signal });
  }

  #end(call: Call, end: ExchangeEnd): void {
    this.calls.delete(call);
    call.ended?.(end);
  }
}
