import { randomUUID } from 'node:crypto';
import { sum } from 'd3-array';
import { RUN_LIMITS } from '../../core/config/limits.js';
import { problemAt } from '../../core/config/problems.js';
import {
  type Ending,
  type EventFields,
  HEARTBEAT_MS,
  type HistoryEvent,
  roundMs,
  type Survey,
} from '../../core/history/events.js';
import type { Journal } from '../../core/history/journal.js';
import { describeProblem } from '../../core/primitives/bad-input.js';
import { formatDuration } from '../../core/primitives/format.js';
import type { Cancellable } from '../../core/world/clock.js';
import type { ExchangeObserver, PortTransport, Transport } from '../../core/world/protocol.js';
import type { RequestPlan, Service, WorldSpec } from '../../core/world/spec.js';
import type { ServiceConnections } from '../../core/world/steps.js';
import { idsByStage } from '../../core/world/survey.js';
import type { Masks, OpenWorld, Processes, ServiceHost } from '../../core/world/world.js';
import { imageOf } from '../../engine/launchers/image.js';
import { resolveSecret } from '../os/environment.js';
import type { ReservedPort } from '../os/ports.js';
import { cookieJar } from '../protocols/shared/cookie-jar.js';
import { SystemClock } from './clock.js';
import { RunData } from './contents/run-data.js';
import { guardedObserver } from './guarded-observer.js';
import type { KeeperClient } from './keeper/client.js';
import type { KeeperEvent } from './keeper/messages.js';
import type { Endpoints } from './launch.js';
import { portTaken } from './preflight.js';
import { RealProcesses } from './processes.js';
import { probeProtocols } from './protocol.js';
import type { Relay } from './relay/relay.js';
import { turnsOf } from './relay/turns.js';
import { masksOf } from './secrets.js';
import { keepSeeds } from './seeds.js';
import { RealStartHost } from './start-host.js';
import { StepLog } from './step-log.js';
import { DiskSteps } from './trace/disk-steps.js';
import { overriddenKeys } from './variables.js';

/** What a shell exits with when it cannot find, or cannot execute, a command. */
const SHELL_FAILURES: Readonly<Record<number, string>> = { 126: 'is not executable', 127: 'was not found' };

export class RealWorld implements OpenWorld {
  readonly clock: SystemClock;
  readonly journal: Journal;
  readonly transport: Transport = {
    send: (request, observer, id, replica) => {
      const send = (own: ExchangeObserver): Cancellable =>
        this.#transportOf(replica).send(this.#stretched(request), guardedObserver(this.journal, own), id);
      return this.disk ? this.disk.send(id !== undefined, observer, send) : send(observer);
    },
    closeIdle: (replica) => this.#transportOf(replica).closeIdle(),
    connectSilently: (done, replica) => this.#transportOf(replica).connectSilently?.(this.journal.guarded(done)),
    origin: (replica) => this.#transportOf(replica).origin?.(),
    completeHeldBack: (most, replica) => this.#transportOf(replica).completeHeldBack?.(most),
  };
  readonly processes: Processes;
  readonly steps: StepLog;
  readonly disk: DiskSteps | undefined;
  readonly data: RunData;
  readonly connections: ServiceConnections = {
    cut: (service) => this.#relayOf(service).cut(),
    refuse: (service) => this.#relayOf(service).refuse(),
    stall: (service) => this.#relayOf(service).stall(),
  };
  readonly startHost: RealStartHost;
  readonly masks: Masks;
  readonly runId = randomUUID().replaceAll('-', '');
  readonly newCookieJar = cookieJar;
  readonly variable = (name: string): string => resolveSecret({ fromEnv: name });

  readonly #spec: WorldSpec;
  readonly #keeper: KeeperClient;
  /** One transport for each replica, or a single shared one. */
  readonly #transports: readonly PortTransport[];
  readonly #relays: readonly Relay[];
  readonly #launched: RealProcesses;
  readonly #shared: Omit<Endpoints, 'port'>;
  readonly #reserved: readonly ReservedPort[];
  /** Those that `probeProtocols` has opened. */
  readonly #probing: PortTransport[] = [];
  #everListened = false;
  #completed = false;

  constructor(
    spec: WorldSpec,
    journal: Journal,
    keeper: KeeperClient,
    transports: readonly PortTransport[],
    shared: Omit<Endpoints, 'port'>,
    reserved: readonly ReservedPort[],
    relays: readonly Relay[],
  ) {
    this.masks = masksOf(spec);
    this.clock = new SystemClock((action) => journal.guarded(action), spec.stretch);
    this.#reserved = reserved;
    this.journal = journal;
    this.#spec = spec;
    this.#relays = relays;
    this.steps = new StepLog(this, () => this.disk?.flush());
    const disk = spec.steps.includes('disk') ? new DiskSteps(spec, this, shared) : undefined;
    this.disk = disk;
    this.data = new RunData(spec, shared.scratchDir);
    for (const relay of relays) relay.bytesAllowedFrom = disk && ((port) => disk.bytesAllowedFrom(port));
    for (const relay of spec.steps.includes('services') ? relays : [])
      relay.inspect = (connection) => turnsOf(relay.service, connection, this.steps);
    this.#keeper = keeper;
    this.#transports = transports;
    this.#shared = shared;
    this.#launched = new RealProcesses(
      spec,
      keeper,
      this.clock,
      shared,
      (replica) => {
        const { port } = this.#transportOf(replica);
        reserved.find((each) => each.port === port)?.release();
        return port;
      },
      disk,
    );
    this.startHost = new RealStartHost(spec, this, keeper, { ...shared, port: transports[0]?.port ?? 0 });
    this.processes = this.#launched.ofWorker;
    journal.on('ended', ({ reason }) => {
      this.#completed = reason === 'complete';
    });
    this.#watchEventLoopLag();
    if (spec.stretch)
      this.clock.at(RUN_LIMITS.stretchedMs / spec.stretch, () =>
        this.#end({
          reason: 'over-limit',
          detail: `the stretched run reached the limit of ${formatDuration(RUN_LIMITS.stretchedMs)}`,
        }),
      );
    for (const key of overriddenKeys(spec)) journal.record({ type: 'variable-overridden', atMs: 0, key });
    for (const transport of transports)
      transport.onEvent = (event) => journal.record({ atMs: this.clock.nowMs(), ...event });
    keeper.guarded = (action) => journal.guarded(action);
    keeper.onEvent = (keeperEvent) => this.#handleKeeperEvent(keeperEvent);
    void keeper.ended.then((how) =>
      this.#end({ reason: 'harness-error', detail: `the process that starts and signals the worker died (${how})` }),
    );
  }

  hostOf(service: Service): ServiceHost {
    const port = this.#shared.servicePorts[service.name] ?? 0;
    return {
      processes: this.#launched.ofService(service),
      survey: (done) =>
        this.#keeper.call('survey', [[port]], ({ processes, otherPorts, timeWait }) =>
          done({ processes, otherPorts, timeWait, stages: {}, idleConnections: 0 }),
        ),
    };
  }

  survey(done: (survey: Survey) => void, replica?: number): void {
    const transports = replica === undefined ? this.#transports : [this.#transportOf(replica)];
    // Listed before the keeper reads the socket table, which cannot show a request that is written later.
    const open = transports.flatMap((transport) => transport.openRequests());
    const serverPorts = transports.map(({ port }) => port);
    this.#keeper.call('survey', [serverPorts], ({ processes, otherPorts, timeWait, stages: byPorts }) => {
      const stages = idsByStage(
        open.map(({ id, stage, ports, handshaking }) => ({
          id,
          stage: handshaking && byPorts[ports] !== 'queued' ? 'unsent' : (stage ?? byPorts[ports] ?? 'unknown'),
        })),
      );
      const idleConnections = sum(transports, (transport) => transport.idleConnections);
      done({ processes, otherPorts, stages, idleConnections, timeWait });
    });
  }

  probeProtocols(done: (seen: EventFields['protocol-probed']) => void): void {
    const own = (transport: PortTransport): unknown => this.#probing.push(transport);
    probeProtocols(this.#spec, this.clock, this.#transportOf(), own).then(this.journal.guarded(done), (error: Error) =>
      this.#end({ reason: 'harness-error', detail: error.message }),
    );
  }

  async close(): Promise<void> {
    this.clock.close();
    this.startHost.close();
    for (const { release } of this.#reserved) release();
    for (const transport of [...this.#transports, ...this.#probing]) transport.close();
    await this.#launched.stopAtEnd(this.#completed);
    for (const relay of this.#relays) relay.close();
    this.disk?.close();
    await keepSeeds(this.#spec, this.#shared.scratchDir).finally(() => this.#keeper.close());
  }

  /** A slow client's timers are the transport's own. */
  #stretched(request: RequestPlan): RequestPlan {
    const { stretch } = this.#spec;
    if (!stretch) return request;
    const [holdBackMs, readAfterMs] = [request.holdBackMs, request.readAfterMs].map((each) => each && each * stretch);
    return { ...request, holdBackMs, readAfterMs };
  }

  #transportOf(replica = 1): PortTransport {
    return (this.#transports[replica - 1] ?? this.#transports[0]) as PortTransport;
  }

  #relayOf(service: string): Relay {
    return this.#relays.find((relay) => relay.service === service) as Relay;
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
        for (const relay of this.#relays) if (relay.servicePort === keeperEvent.port) relay.host = keeperEvent.host;
        break;
      case 'output':
        this.#launched.takeOutput(keeperEvent.stream, keeperEvent.text);
        break;
      case 'over-limit':
        this.#end({ reason: 'over-limit', detail: keeperEvent.detail });
        break;
      case 'port-taken':
        this.#end({ reason: 'bad-input', detail: describeProblem(portTaken(this.#spec, keeperEvent.port)) });
        break;
      case 'container-failed':
        this.#endWithBadProgram('image', `the container could not start: ${keeperEvent.said}`, keeperEvent.generation);
        break;
      case 'spawn-failed':
        if (keeperEvent.code === 'ENOENT' || keeperEvent.code === 'EACCES')
          this.#endWithBadCommand(`could not be started (${keeperEvent.code})`, keeperEvent.generation);
        else this.#end({ reason: 'harness-error', detail: `the worker could not be spawned (${keeperEvent.code})` });
    }
  }

  #record(event: HistoryEvent): void {
    const ofService = 'generation' in event ? this.#launched.serviceGeneration(event.generation ?? 0) : undefined;
    if (ofService) {
      const own = { ...event, generation: ofService.generation };
      this.journal.record({ type: 'service', atMs: event.atMs, service: ofService.service.name, event: own });
      return;
    }
    this.#everListened ||= event.type === 'listening';
    const failure = event.type === 'exited' && !this.#everListened ? SHELL_FAILURES[event.code ?? 0] : undefined;
    if (failure) this.#endWithBadCommand(failure);
    if (event.type === 'gone' || (event.type === 'exited' && !event.survivors))
      this.disk?.generationEnded(event.generation);
    if (event.type === 'effect' && this.disk?.takesBack(event)) return;
    this.journal.record(event.type === 'effect' ? { ...event, key: this.masks.id(event.key) } : event);
  }

  #endWithBadCommand(cause: string, generation = 0): void {
    const key = imageOf(this.#spec.worker.program) && !generation ? 'image' : 'command';
    const message = `the command, or a program that it runs, ${cause}. Check its spelling, its #! line and PATH.`;
    this.#endWithBadProgram(key, message, generation);
  }

  #endWithBadProgram(key: 'command' | 'image', message: string, generation: number): void {
    const service = this.#launched.serviceGeneration(generation)?.service.name;
    const path = service ? ['services', service] : this.#launched.pathOfVersion(generation);
    const problem = problemAt(this.#spec, [...path, key], message);
    this.#end({ reason: 'bad-input', detail: describeProblem(problem), service });
  }

  #end(ending: Ending): void {
    this.journal.record({ type: 'ended', atMs: this.clock.nowMs(), ...ending });
  }
}
