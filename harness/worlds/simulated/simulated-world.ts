import { sum } from 'd3-array';
import type { Survey } from '../../core/history/events.js';
import type { Journal } from '../../core/history/journal.js';
import { BYTES_PER_MIB } from '../../core/primitives/units.js';
import type { Cancellable } from '../../core/world/clock.js';
import type { ExchangeEnd, ExchangeObserver, Transport } from '../../core/world/protocol.js';
import { recordNow } from '../../core/world/record-now.js';
import type { RequestPlan, WorldNeeds } from '../../core/world/spec.js';
import { idsByStage } from '../../core/world/survey.js';
import { type Masks, NO_MASKS, type OpenWorld, type Processes } from '../../core/world/world.js';
import { fixtureOf } from '../../engine/launchers/fixture/launcher.js';
import { type Call, SimulatedProcess } from './process.js';
import { type Defer, VirtualTime } from './virtual-time.js';

const NO_COMMANDS = 'commands cannot be simulated';

/** The fixture worker on virtual time, behind a network with no delay. A pid here is the generation's number. */
export class SimulatedWorld extends VirtualTime implements OpenWorld {
  readonly processes: Processes;
  readonly masks: Masks = NO_MASKS;
  readonly runId = '0'.repeat(32);
  readonly variable = (): string => '';
  readonly transport: Transport = {
    send: (request, observer, id, replica = 1) => this.#send(request, observer, id, replica),
    closeIdle: (replica = 1) => this.#current.get(replica)?.closeIdle() ?? 0,
  };

  /** The newest process of each replica. */
  readonly #current = new Map<number, SimulatedProcess>();

  /** A model starts no process, and so has no assumptions. */
  constructor(sim: WorldNeeds['sim'], journal: Journal, defer: Defer) {
    super(journal, defer);
    const { clock } = this;
    const live = (generation: number): SimulatedProcess | undefined => {
      for (const process of this.#current.values())
        if (process.generation === generation && process.alive) return process;
      return undefined;
    };

    this.processes = {
      spawn: (generation, replica, { program }) =>
        clock.after(0, () => {
          const fixture = fixtureOf(program);
          if (!fixture || !sim) throw new TypeError('Only the fixture can be simulated.');
          const startMs = fixture.neverStarts ? sim.failedStartMs : sim.startupMs;
          this.#current.set(replica, new SimulatedProcess(generation, fixture, startMs, this));
          recordNow(this, 'spawned', { generation, pid: generation, replica: replica > 1 ? replica : undefined });
        }),
      signal: (generation, signal, target, done) =>
        clock.after(0, () => {
          const missed = target === 'children' || (target === 'listener' && !live(generation)?.listening);
          const process = missed ? undefined : live(generation);
          process?.signal(signal);
          done({ atMs: clock.nowMs(), pids: process ? [generation] : [] });
        }),
      // RSS is an assumption here, so it is given only where a limit depends on it.
      measureRss: (generation, _, done) => {
        const process = sim?.limitsRss ? live(generation) : undefined;
        done(process && sim ? sim.rssMiB + process.heldBytes / BYTES_PER_MIB : null);
      },
      whenIdle: (_, done) => done(),
      run: (_command, _generation, done) => done(NO_COMMANDS),
      runForOutput: (_command, _onOutput, done) => done(NO_COMMANDS),
    };
  }

  /** Deferred, because during a real survey the worker has time to read requests that were just sent. */
  survey(done: (survey: Survey) => void, replica?: number): void {
    this.clock.after(0, () => done(this.#survey(replica)));
  }

  #survey(replica: number | undefined): Survey {
    const seen = [...this.#current].flatMap(([number, process]) =>
      process.alive && (replica ?? number) === number ? process : [],
    );
    const open = seen.flatMap(({ calls }) => [...calls]);
    const stages = idsByStage(open.flatMap(({ id, stage, ended }) => (id !== undefined && ended ? { id, stage } : [])));
    const processes = seen.map(({ generation, listening }) => ({
      pid: generation,
      name: 'fixture',
      generation,
      listening,
    }));
    const idleConnections = sum(seen, (process) => process.idleConnections);
    return { processes, otherPorts: [], stages, idleConnections, timeWait: 0 };
  }

  #send(
    { path, connections }: RequestPlan,
    observer: ExchangeObserver,
    id: number | undefined,
    replica: number,
  ): Cancellable {
    const ended = (end: ExchangeEnd): void => {
      if ('status' in end) observer.responding(end.status);
      observer.ended(end);
    };
    const call: Call = { id, path, keepAlive: connections === 'keep-alive', stage: 'queued', ended };
    this.clock.after(0, () => {
      const process = this.#current.get(replica);
      const reused = call.keepAlive && process !== undefined && process.idleConnections > 0;
      if (!process || !(reused || process.listening)) return call.ended?.({ cause: 'refused' });
      if (reused) process.idleConnections--;
      process.receive(call);
      observer.written(reused);
    });
    return {
      cancel: () => {
        call.ended = undefined;
      },
    };
  }
}
