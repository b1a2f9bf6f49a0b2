/** The `Processes` of the worker and of each service, carried out by the keeper. */

import { type KeyPath, writeKeyPath } from '../../core/primitives/key-path.js';
import type { Command, Program } from '../../core/world/launcher.js';
import { programsOf, type Service, type WorkerVersion, type WorldSpec } from '../../core/world/spec.js';
import type { Processes } from '../../core/world/world.js';
import type { SystemClock } from './clock.js';
import { type DataFolder, dataFolderOf, seeingData } from './data-folder.js';
import type { KeeperClient } from './keeper/client.js';
import { FIRST_SERVICE_GENERATION, type Helper, type Launch, type Role } from './keeper/messages.js';
import { commandLaunch, type Endpoints, serviceLaunch, serviceProgram, workerLaunch } from './launch.js';
import type { DiskSteps } from './trace/disk-steps.js';

/** How one supervised program is launched, and how the keeper numbers its generations. */
interface Supervised {
  keeperGeneration(generation: number): number;
  spawn(generation: number, replica: number, version: WorkerVersion): readonly [Launch, Role];
  helperLaunch(command: Command, generation: number): Launch;
  /** Absent for a service, and where changes to files are not recorded. */
  readonly disk?: DiskSteps;
}

export class RealProcesses {
  readonly ofWorker: Processes;
  readonly #spec: WorldSpec;
  readonly #keeper: KeeperClient;
  readonly #clock: SystemClock;
  readonly #shared: Omit<Endpoints, 'port'>;
  /** Indexed from FIRST_SERVICE_GENERATION. */
  readonly #serviceGenerations: { readonly service: Service; readonly generation: number }[] = [];
  /** What each generation of the worker runs. */
  readonly #programs: Program[] = [];
  readonly #data: DataFolder;
  readonly #outputs: ((text: string) => void)[] = [];

  /** `claimPort` gives a replica's port, and frees it for the replica to bind. */
  constructor(
    spec: WorldSpec,
    keeper: KeeperClient,
    clock: SystemClock,
    shared: Omit<Endpoints, 'port'>,
    claimPort: (replica: number) => number,
    disk: DiskSteps | undefined,
  ) {
    this.#spec = spec;
    this.#keeper = keeper;
    this.#clock = clock;
    this.#shared = shared;
    this.#data = dataFolderOf(spec, shared.scratchDir);
    const ports: number[] = [];
    // A command that belongs to no generation gets the newest one's port.
    const endpointsOf = (generation: number): Endpoints => ({
      ...shared,
      port: ports[generation] ?? ports.at(-1) ?? claimPort(1),
    });
    this.ofWorker = this.#processesOf({
      keeperGeneration: (generation) => generation,
      spawn: (generation, replica, version) => {
        this.#programs[generation] = version.program;
        const port = claimPort(replica);
        ports[generation] = port;
        return [workerLaunch(spec, version, endpointsOf(generation)), { port, replica, listens: spec.worker.listens }];
      },
      helperLaunch: (command, generation) => commandLaunch(spec, command, endpointsOf(generation)),
      disk,
    });
  }

  ofService(service: Service): Processes {
    const port = this.#shared.servicePorts[service.name] ?? 0;
    const numbers: number[] = [];
    const endpoints = { ...this.#shared, port };
    const launchOf = (program: Program): Launch => serviceLaunch(this.#spec, service, program, endpoints);
    const program = serviceProgram(this.#spec, service, endpoints);
    return this.#processesOf({
      keeperGeneration: (generation) => numbers[generation] ?? 0,
      spawn: (generation) => {
        numbers[generation] = FIRST_SERVICE_GENERATION + this.#serviceGenerations.push({ service, generation }) - 1;
        return [launchOf(program), { port, listens: service.listens, service: service.name }];
      },
      helperLaunch: (command) => launchOf({ command }),
    });
  }

  /** Undefined for a generation of the worker. */
  serviceGeneration(keeperGeneration: number): { readonly service: Service; readonly generation: number } | undefined {
    return this.#serviceGenerations[keeperGeneration - FIRST_SERVICE_GENERATION];
  }

  /** `worker`, or the `to` of the deploy whose program this generation of the worker runs. */
  pathOfVersion(generation: number): KeyPath {
    return programsOf(this.#spec).find(({ program }) => program === this.#programs[generation])?.path ?? ['worker'];
  }

  takeOutput(stream: number, text: string): void {
    this.#outputs[stream]?.(text);
  }

  /** Asks what still runs to stop: the workers, with `stopAtEnd`, and then the services in reverse. */
  async stopAtEnd(completed: boolean): Promise<void> {
    const keeper = this.#keeper;
    const { finalStop, services } = this.#spec;
    const untilReply = (call: (done: () => void) => void): Promise<unknown> =>
      Promise.race([new Promise<void>(call), keeper.ended]);
    if (finalStop && completed) await untilReply((done) => keeper.call('stopWorkers', [finalStop], done));
    for (const { name, finalStop: stop } of services.toReversed()) {
      const index = this.#serviceGenerations.findLastIndex(({ service }) => service.name === name);
      if (index >= 0)
        await untilReply((done) => keeper.call('stopService', [FIRST_SERVICE_GENERATION + index, stop], done));
    }
  }

  #processesOf({ keeperGeneration: known, spawn, helperLaunch, disk }: Supervised): Processes {
    const keeper = this.#keeper;
    type Done = (failure: string | null) => void;
    const helperOf = (command: Command, generation: number, done: Done): [Helper, Done] => {
      const plain = helperLaunch(command, generation);
      const [launch, ended] = disk?.traceCommand(plain) ?? [plain];
      const key = writeKeyPath(this.#spec.commands.findLast((use) => use.command === command)?.path ?? []);
      const finish: Done = (failure) => {
        ended?.();
        done(failure);
      };
      return [{ launch: seeingData(launch, this.#data), key }, finish];
    };
    return {
      spawn: (generation, replica, version) => {
        const [plain, role] = spawn(generation, replica, version);
        const launch = disk?.traceWorker(plain, generation, role.port) ?? plain;
        keeper.call('spawn', [known(generation), seeingData(launch, this.#data), role]);
      },
      signal: (generation, signal, target, done) =>
        keeper.call('signal', [known(generation), signal, target], (delivery) =>
          done({ ...delivery, atMs: this.#clock.fromMonotonic(delivery.atMs) }),
        ),
      measureRss: (generation, of, done) => keeper.call('measureRss', [known(generation), of], done),
      watchPeak: (generation, of) => keeper.call('watchPeak', [known(generation), of]),
      rssHasGaps: true,
      whenIdle: (generation, done) => keeper.call('whenIdle', [known(generation), this.#spec.stretch ?? 1], done),
      run: (command, generation, done) => {
        const [helper, finish] = helperOf(command, generation, done);
        keeper.call('run', [helper, known(generation)], finish);
      },
      runForOutput: (command, onOutput, done) => {
        const [helper, finish] = helperOf(command, 0, done);
        keeper.call('runForOutput', [helper, this.#outputs.push(onOutput) - 1], finish);
      },
    };
  }
}
