import { problemAt } from '../config/problems.js';
import { type Ending, type HistoryEvent, roundMs, type Survey } from '../history/events.js';
import type { Journal } from '../history/journal.js';
import type { ReservedPort } from '../os/ports.js';
import { describeProblem, type Problem } from '../primitives/bad-input.js';
import { writeKeyPath } from '../primitives/key-path.js';
import type { Command } from '../world/launcher.js';
import type { ExchangeObserver, PortTransport, Transport } from '../world/protocol.js';
import type { WorldSpec } from '../world/spec.js';
import { idsByStage } from '../world/survey.js';
import type { Masks, OpenWorld, Processes } from '../world/world.js';
import { SystemClock } from './clock.js';
import type { KeeperClient } from './keeper/client.js';
import type { Helper, KeeperEvent } from './keeper/messages.js';
import { commandLaunch, type Endpoints, serviceLaunch, workerLaunch } from './launch.js';
import { masker } from './masking.js';
import { portTaken } from './preflight.js';
import { idMasker, secretTexts } from './secrets.js';
import { overriddenKeys } from './variables.js';

const HEARTBEAT_MS = 10;

/** What a shell exits with when it cannot find, or cannot execute, a command. */
const SHELL_FAILURES: Readonly<Record<number, string>> = { 126: 'is not executable', 127: 'was not found' };

export class RealWorld implements OpenWorld {
  readonly clock: SystemClock;
  readonly journal: Journal;
  readonly transport: Transport = {
    send: (request, observer, id, replica) => this.#transportOf(replica).send(request, this.#guarded(observer), id),
    closeIdle: (replica) => this.#transportOf(replica).closeIdle(),
    connectSilently: (done, replica) => this.#transportOf(replica).connectSilently?.(this.journal.guarded(done)),
    completeHeldBack: (replica) => this.#transportOf(replica).completeHeldBack?.(),
  };
  readonly processes: Processes;
  readonly masks: Masks;

  readonly #spec: WorldSpec;
  readonly #keeper: KeeperClient;
  /** One transport for each replica, or a single shared one. */
  readonly #transports: readonly PortTransport[];
  /** The port of each generation. */
  readonly #ports = new Map<number, number>();
  readonly #reserved: readonly ReservedPort[];
  #everListened = false;
  #completed = false;

  constructor(
    spec: WorldSpec,
    journal: Journal,
    keeper: KeeperClient,
    transports: readonly PortTransport[],
    shared: Omit<Endpoints, 'port'>,
    reserved: readonly ReservedPort[],
  ) {
    const mask = masker(secretTexts(spec));
    this.masks = { text: mask, id: idMasker(spec, mask) };
    this.clock = new SystemClock((action) => journal.guarded(action));
    this.#reserved = reserved;
    this.journal = journal;
    this.#spec = spec;
    this.#keeper = keeper;
    this.#transports = transports;
    const endpointsOf = (generation: number): Endpoints => ({
      ...shared,
      port: this.#ports.get(generation) ?? this.#transportOf(1).port,
    });

    const helperOf = (command: Command, generation: number): Helper => ({
      launch: commandLaunch(spec, command, endpointsOf(generation)),
      key: writeKeyPath(spec.commands.findLast((use) => use.command === command)?.path ?? []),
    });
    this.processes = {
      spawn: (generation, replica, version) => {
        const { port } = this.#transportOf(replica);
        this.#ports.set(generation, port);
        reserved.find((each) => each.port === port)?.release();
        keeper.call('spawn', [generation, workerLaunch(spec, version, endpointsOf(generation)), replica, port]);
      },
      signal: (generation, signal, target, done) =>
        keeper.call('signal', [generation, signal, target], ({ atMs, pids }) =>
          done({ atMs: this.clock.fromMonotonic(atMs), pids }),
        ),
      measureRss: (generation, of, done) => keeper.call('measureRss', [generation, of], done),
      rssHasGaps: true,
      whenIdle: (generation, done) => keeper.call('whenIdle', [generation], done),
      run: (command, generation, done) => keeper.call('run', [helperOf(command, generation), generation], done),
      startService: ({ name, command }, listening, ended) => {
        const port = shared.servicePorts[name] ?? 0;
        const service = { launch: serviceLaunch(spec, command, { ...shared, port }), service: name };
        keeper.call('run', [service, 0], (failure) =>
          ended(failure ?? 'its command ended with code 0, and must stay in the foreground'),
        );
        keeper.call('whenHelperListens', [port], listening);
      },
      runForOutput: (command, done) => keeper.call('runForOutput', [helperOf(command, 0)], done),
    };
    journal.on('ended', ({ reason }) => {
      this.#completed = reason === 'complete';
    });
    this.#watchEventLoopLag();
    for (const key of overriddenKeys(spec)) journal.record({ type: 'variable-overridden', atMs: 0, key });
    keeper.guarded = (action) => journal.guarded(action);
    keeper.onEvent = (keeperEvent) => this.#handleKeeperEvent(keeperEvent);
    void keeper.ended.then((how) => this.#end({ reason: 'harness-error', detail: `the keeper process died (${how})` }));
  }

  survey(done: (survey: Survey) => void, replica?: number): void {
    const transports = replica === undefined ? this.#transports : [this.#transportOf(replica)];
    // Listed before the keeper reads the socket table, which cannot show a request that is written later.
    const open = transports.flatMap((transport) => transport.openRequests());
    const serverPorts = transports.map(({ port }) => port);
    this.#keeper.call('survey', [serverPorts], ({ processes, otherPorts, timeWait, stages: byPorts }) => {
      const stages = idsByStage(
        open.map(({ id, stage, ports }) => ({ id, stage: stage ?? byPorts[ports] ?? 'unknown' })),
      );
      const idleConnections = transports.reduce((count, transport) => count + transport.idleConnections, 0);
      done({ processes, otherPorts, stages, idleConnections, timeWait });
    });
  }

  async close(): Promise<void> {
    this.clock.close();
    for (const { release } of this.#reserved) release();
    for (const transport of this.#transports) transport.close();
    const { finalStop } = this.#spec;
    if (finalStop && this.#completed) {
      const stopped = new Promise((done) => this.#keeper.call('stopAll', [finalStop.signal, finalStop.graceMs], done));
      await Promise.race([stopped, this.#keeper.ended]);
    }
    await this.#keeper.close();
  }

  #guarded({ written, responding, ended }: ExchangeObserver): ExchangeObserver {
    const { journal } = this;
    return {
      written: journal.guarded(written),
      responding: journal.guarded(responding),
      ended: journal.guarded(ended),
    };
  }

  #transportOf(replica = 1): PortTransport {
    return (this.#transports[replica - 1] ?? this.#transports[0]) as PortTransport;
  }

  #watchEventLoopLag(): void {
    const dueMs = this.clock.nowMs() + HEARTBEAT_MS;
    this.clock.at(dueMs, () => {
      const atMs = this.clock.nowMs();
      if (atMs - dueMs > HEARTBEAT_MS) this.journal.record({ type: 'lagged', atMs, lateMs: roundMs(atMs - dueMs) });
      this.#watchEventLoopLag();
    });
  }

  #handleKeeperEvent(keeperEvent: KeeperEvent): void {
    switch (keeperEvent.kind) {
      case 'events':
        for (const event of keeperEvent.events) this.#record({ ...event, atMs: this.clock.fromMonotonic(event.atMs) });
        break;
      case 'awaited':
        for (const event of keeperEvent.events)
          this.journal.announce({ ...event, atMs: this.clock.fromMonotonic(event.atMs) });
        break;
      case 'host':
        for (const transport of this.#transports)
          if (transport.port === keeperEvent.port) transport.host = keeperEvent.host;
        this.#everListened = true;
        break;
      case 'over-limit':
        this.#end({ reason: 'over-limit', detail: keeperEvent.detail });
        break;
      case 'port-taken':
        this.#endWithBadInput(portTaken(this.#spec, keeperEvent.port));
        break;
      case 'spawn-failed':
        if (keeperEvent.code === 'ENOENT' || keeperEvent.code === 'EACCES')
          this.#endWithBadCommand(`could not be started (${keeperEvent.code})`);
        else this.#end({ reason: 'harness-error', detail: `the worker could not be spawned (${keeperEvent.code})` });
    }
  }

  #record(event: HistoryEvent): void {
    const failure = event.type === 'exited' && !this.#everListened ? SHELL_FAILURES[event.code ?? 0] : undefined;
    if (failure) this.#endWithBadCommand(failure);
    this.journal.record(event.type === 'effect' ? { ...event, key: this.masks.id(event.key) } : event);
  }

  #endWithBadCommand(cause: string): void {
    const message = `the command, or a program that it runs, ${cause}. Check its spelling, its #! line and PATH.`;
    this.#endWithBadInput(problemAt(this.#spec, ['worker', 'command'], message));
  }

  #endWithBadInput(problem: Problem): void {
    this.#end({ reason: 'bad-input', detail: describeProblem(problem) });
  }

  #end(ending: Ending): void {
    this.journal.record({ type: 'ended', atMs: this.clock.nowMs(), ...ending });
  }
}
