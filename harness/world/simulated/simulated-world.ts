import { BadInputError } from '../../experiment/bad-input.js';
import type { Experiment, FixturePlan, RequestPlan } from '../../experiment/experiment.js';
import type { KeyPath } from '../../experiment/key-path.js';
import { problemAt } from '../../experiment/read.js';
import { BYTES_PER_MIB } from '../../experiment/units.js';
import type { Stage, Survey } from '../../history/events.js';
import type { Journal } from '../../history/journal.js';
import type { Cancellable, ExchangeObserver, OpenWorld, Processes, Transport } from '../world.js';
import { VirtualClock } from './clock.js';
import { type Call, SimulatedProcess } from './process.js';

/** Between turns the event loop runs, so that Ctrl-C is heard. */
const STEPS_PER_TURN = 20_000;

/** Only the fixture's behaviour is known well enough to simulate. */
export function simulatedFixture(experiment: Experiment): FixturePlan {
  const { worker, supervisor, faults } = experiment;
  const refusal = (path: KeyPath): BadInputError =>
    new BadInputError(
      problemAt(
        experiment,
        path,
        'cannot be simulated: only the fixture worker has a model, and what a command does is known only by running it. Leave out --sim.',
      ),
    );
  if (!('fixture' in worker.program)) throw refusal(['worker', 'command']);
  if (supervisor.stop.preStop && 'command' in supervisor.stop.preStop) throw refusal(['supervisor', 'stop', 'preStop']);
  const running = faults.findIndex(({ action }) => action.do === 'run');
  if (running >= 0) throw refusal(['faults', running, 'command']);
  return worker.program.fixture;
}

/** The fixture worker on virtual time, behind a network with no delay. A pid here is the generation's number. */
export class SimulatedWorld implements OpenWorld {
  readonly journal: Journal;
  readonly clock = new VirtualClock();
  readonly processes: Processes;
  readonly transport: Transport = { send: (request, observer, id) => this.#send(request, observer, id) };
  #current: SimulatedProcess | undefined;
  #nextTurn = setImmediate(() => this.#turn());

  constructor(experiment: Experiment, journal: Journal) {
    const { clock } = this;
    const { sim, supervisor } = experiment;
    const fixture = simulatedFixture(experiment);
    const live = (generation: number): SimulatedProcess | undefined =>
      this.#current?.generation === generation && this.#current.alive ? this.#current : undefined;

    this.journal = journal;
    this.processes = {
      spawn: (generation) =>
        clock.after(0, () => {
          const startMs = fixture.neverStarts ? sim.failedStartMs : sim.startupMs;
          this.#current = new SimulatedProcess(generation, fixture, startMs, clock, journal);
          journal.record({ type: 'spawned', atMs: clock.nowMs(), generation, pid: generation });
        }),
      signal: (generation, signal, target, done) =>
        clock.after(0, () => {
          const process = target !== 'listener' || this.#current?.listening ? live(generation) : undefined;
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

  survey(moment: Survey['moment'], done: () => void): void {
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
    const idleConnections = process?.idleConnections ?? 0;
    this.journal.record({
      type: 'surveyed',
      atMs: this.clock.nowMs(),
      moment,
      processes,
      otherPorts: [],
      stages,
      idleConnections,
    });
    done();
  }

  async close(): Promise<void> {
    clearImmediate(this.#nextTurn);
  }

  #turn(): void {
    for (let step = 0; step < STEPS_PER_TURN; step++) if (this.journal.ended || !this.clock.step()) return;
    this.#nextTurn = setImmediate(() => this.#turn());
  }

  #send({ path, connections }: RequestPlan, observer: ExchangeObserver, id: number | undefined): Cancellable {
    const call: Call = { id, path, keepAlive: connections === 'keep-alive', stage: 'queued', ended: observer.ended };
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
