import type { Experiment, RequestPlan } from '../../experiment/experiment.js';
import { BYTES_PER_MIB } from '../../experiment/units.js';
import type { Stage, Survey } from '../../history/events.js';
import type { Journal } from '../../history/journal.js';
import type { Cancellable, ExchangeEnd, ExchangeObserver, OpenWorld, Processes, Transport } from '../world.js';
import { type Call, SimulatedProcess } from './process.js';
import { simulatedFixture } from './scope.js';
import { VirtualTime } from './virtual-time.js';

/** The fixture worker on virtual time, behind a network with no delay. A pid here is the generation's number. */
export class SimulatedWorld extends VirtualTime implements OpenWorld {
  readonly processes: Processes;
  readonly transport: Transport = {
    send: (request, observer, id) => this.#send(request, observer, id),
    closeIdle: () => this.#current?.closeIdle() ?? 0,
  };
  #current: SimulatedProcess | undefined;

  constructor(experiment: Experiment<'http'>, journal: Journal) {
    super(journal);
    const { clock } = this;
    const { sim, supervisor } = experiment;
    const fixture = simulatedFixture(experiment);
    const live = (generation: number): SimulatedProcess | undefined =>
      this.#current?.generation === generation && this.#current.alive ? this.#current : undefined;

    this.processes = {
      spawn: (generation) =>
        clock.after(0, () => {
          const startMs = fixture.neverStarts ? sim.failedStartMs : sim.startupMs;
          this.#current = new SimulatedProcess(generation, fixture, startMs, clock, journal);
          journal.record({ type: 'spawned', atMs: clock.nowMs(), generation, pid: generation });
        }),
      signal: (generation, signal, target, done) =>
        clock.after(0, () => {
          const missed = target === 'children' || (target === 'listener' && !this.#current?.listening);
          const process = missed ? undefined : live(generation);
          process?.signal(signal);
          done({ atMs: clock.nowMs(), pids: process ? [generation] : [] });
        }),
      // RSS is an assumption here, so it is given only where a limit depends on it.
      measureRss: (generation, done) => {
        const process = supervisor.memory?.source === 'rss' ? live(generation) : undefined;
        done(process ? sim.rssMiB + process.heldBytes / BYTES_PER_MIB : null);
      },
      whenQuiet: (_, done) => done(),
      run: (_command, _generation, done) => done('commands cannot be simulated'),
    };
  }

  look(done: (survey: Survey) => void): void {
    const process = this.#current?.alive ? this.#current : undefined;
    const stages: Partial<Record<Stage, number[]>> = {};
    for (const { id, stage, ended } of process?.calls ?? []) {
      if (id === undefined || !ended) continue;
      stages[stage] ??= [];
      stages[stage].push(id);
    }
    const processes = process
      ? [{ pid: process.generation, name: 'fixture', generation: process.generation, listening: process.listening }]
      : [];
    done({ processes, otherPorts: [], stages, idleConnections: process?.idleConnections ?? 0, timeWait: 0 });
  }

  #send({ path, connections }: RequestPlan, observer: ExchangeObserver, id: number | undefined): Cancellable {
    const ended = (end: ExchangeEnd): void => {
      if ('status' in end) observer.responding(end.status);
      observer.ended(end);
    };
    const call: Call = { id, path, keepAlive: connections === 'keep-alive', stage: 'queued', ended };
    this.clock.after(0, () => {
      const process = this.#current;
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
