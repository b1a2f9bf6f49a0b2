import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { outputMasker } from '../../../core/config/secrets/mask.js';
import type { EventFields, HistoryEvent } from '../../../core/history/events.js';
import type { Signal, Target } from '../../../core/primitives/signals.js';
import type { FinalStop } from '../../../core/world/spec.js';
import type { Delivery, MemoryMeasure } from '../../../core/world/world.js';
import { type HeldPort, holdPort } from '../../os/ports.js';
import { handledSignals, processTable } from '../../os/process-table.js';
import { HELPER_GENERATION, type Owner, ProcessTree, signalEach, type TrackedProcess } from '../../os/process-tree.js';
import { runtimeOf } from '../../os/runtime.js';
import { monotonicMs } from '../clock.js';
import { Containers } from './containers.js';
import { EffectsFile } from './effects.js';
import { awaitListener, inspectPorts } from './listener.js';
import { MainProcess } from './main-process.js';
import { MemoryMeter } from './memory-meter.js';
import {
  effectsFileOf,
  type Helper,
  isOfService,
  type KeeperCalls,
  type KeeperSetup,
  type Launch,
  type OwnState,
  type PortState,
  type Role,
  type Send,
} from './messages.js';
import { launchAsPid1 } from './pid1.js';
import { ProcessPoller } from './process-poller.js';
import { cleanUpServices, makeServiceFolders } from './service-folders.js';
import { type Ended, failureOf, type Launched, type Output, type Spawner, spawner } from './spawner.js';
import { stateElsewhere } from './state-elsewhere.js';

const IDLE_POLL_MS = 4;
/** Bounds `whenIdle`: a worker that stays busy this long is not about to exit. */
const IDLE_TIMEOUT_MS = 300;

/** Bounds a final stop, which nothing can interrupt: for the main processes, and then for what they leave. */
const FINAL_STOP_MS = { main: 5000, rest: 500 } as const;

/** Spawns, signals and samples processes on the harness's orders. Holds no policy. */
export class Keeper implements KeeperCalls {
  readonly #setup: KeeperSetup;
  readonly #send: Send;
  readonly #tree: ProcessTree;
  readonly #poller: ProcessPoller;
  readonly #launch: Spawner;
  readonly #containers: Containers;
  readonly #effects: EffectsFile | undefined;
  /** The main process of each generation whose exit has not been reported yet. */
  readonly #mains = new Map<number, MainProcess>();
  /** For each running generation. */
  readonly #meters = new Map<number, MemoryMeter>();
  readonly #ports = new Map<number, number>();
  /** The processes that were last seen to hold each running generation's port. */
  readonly #holders = new Map<number, Set<number>>();
  /** Generations whose whole tree has had SIGKILL. */
  readonly #killed = new Set<number>();
  #heldPort: HeldPort | undefined;
  #helpersStarted = 0;

  constructor(setup: KeeperSetup, send: Send) {
    this.#setup = setup;
    this.#send = send;
    this.#tree = new ProcessTree(setup.envMarker);
    this.#poller = new ProcessPoller(this.#tree, send, setup.pollsSeldom, {
      changed: (change, tracked) => this.#sendChange(change, tracked),
      polled: (members) => this.#sendPeaks(members),
    });
    const mask = outputMasker(setup.secrets);
    this.#launch = spawner(setup, this.#tree, mask, send);
    this.#containers = new Containers(setup, this.#launch, this.#tree);
    mkdirSync(setup.scratchDir, { mode: 0o700 });
    makeServiceFolders(setup);
    if (setup.effects) this.#effects = new EffectsFile(effectsFileOf(setup), mask, send);
  }

  spawn(generation: number, launch: Launch, role: Role): void {
    const { port, listens, replica = 1, service } = role;
    this.#ports.set(generation, port);
    this.#poller.begin();
    const atMs = monotonicMs();
    const env = service === undefined ? { ...launch.env, EXITDRILL_REPLICA: `${replica}` } : launch.env;
    const launched = this.#launchMain({ ...launch, env }, generation, role);
    const main = new MainProcess(launched);
    const { pid } = launched;
    if (pid !== undefined) {
      this.#mains.set(generation, main);
      const pid1 = main.found && true;
      this.#record({ type: 'spawned', atMs, generation, pid, replica: replica > 1 ? replica : undefined, pid1 });
      void this.#watchStart(generation, main, listens);
    }
    void main.ended.then((end) =>
      typeof end === 'string'
        ? this.#send({ kind: 'spawn-failed', generation, code: end })
        : this.#sendExit(generation, end),
    );
  }

  signal(generation: number, signal: Signal, target: Target): Delivery | Promise<Delivery> {
    const main = this.#mains.get(generation);
    // A process's peak is lost when it exits.
    this.#sendPeaks(this.#tree.members());
    if (signal === 'SIGKILL' && target === 'tree') this.#killed.add(generation);
    if (main?.found) return main.signalInNamespace(signal, target, () => this.#resolveTarget(generation, target));
    const members = this.#resolveTarget(generation, target);
    return { atMs: monotonicMs(), pids: signalEach(members, signal) };
  }

  watchPeak(generation: number, of: MemoryMeasure): void {
    if (this.#mains.has(generation)) this.#meters.set(generation, new MemoryMeter(of));
  }

  measureRss(generation: number, of: MemoryMeasure): number | null {
    const meter = this.#meters.get(generation) ?? new MemoryMeter(of);
    return meter.currentMiB(this.#measuredPids(generation, of, this.#tree.members()));
  }

  survey(ports: readonly number[]): PortState {
    this.#effects?.catchUp();
    const members = this.#poller.poll().filter(({ generation }) => ports.includes(this.#portOf(generation)));
    const state = inspectPorts(members, ports);
    const processes = state.processes.map((each, index) => ({
      ...each,
      parentPid: members[index]?.parentPid,
      idle: each.listening === false ? processTable.isIdle(each.pid) : undefined,
      handles:
        each.listening === false && this.#mains.get(each.generation)?.found ? handledSignals(each.pid) : undefined,
    }));
    const unseen = [...this.#mains].flatMap(([generation, main]) =>
      ports.includes(this.#portOf(generation)) ? (main.standIn(generation) ?? []) : [],
    );
    return { ...state, processes: [...processes, ...unseen] };
  }

  surveyState(own: OwnState): EventFields['state-surveyed'] {
    const pids = this.#tree
      .members()
      .flatMap(({ pid, generation }) => (generation === HELPER_GENERATION || isOfService(generation) ? [] : pid));
    return stateElsewhere(pids, own);
  }

  async holdPort(port: number): Promise<void> {
    this.#heldPort = await holdPort(port);
  }

  releasePort(): void {
    this.#heldPort?.release();
  }

  async whenIdle(generation: number, stretch: number): Promise<void> {
    const giveUpMs = monotonicMs() + IDLE_TIMEOUT_MS * stretch;
    // Twice in a row, because an exiting process sleeps for an instant while it joins its threads.
    for (let idle = 0; idle < 2 && this.#mains.has(generation) && monotonicMs() < giveUpMs; ) {
      const members = this.#tree.members(generation);
      const mainLives = members.some(({ pid }) => pid === this.#mains.get(generation)?.pid);
      idle = mainLives && members.every(({ pid }) => processTable.isIdle(pid)) ? idle + 1 : 0;
      await sleep(IDLE_POLL_MS);
    }
  }

  async run({ launch, key }: Helper, generation: number): Promise<string | null> {
    const env = { ...launch.env, EXITDRILL_PID: String(this.#mains.get(generation)?.pid ?? '') };
    return this.#runHelper({ key, launch: { ...launch, env } });
  }

  runForOutput(helper: Helper, stream: number): Promise<string | null> {
    return this.#runHelper(helper, (text, taken) => this.#send({ kind: 'output', stream, text }, taken));
  }

  async stopWorkers({ signal, graceMs }: FinalStop): Promise<void> {
    // A container's files go with it, so it has nothing to clean up.
    const isWorker = ({ generation }: TrackedProcess): boolean =>
      generation !== HELPER_GENERATION && !isOfService(generation) && !this.#mains.get(generation)?.isContainer;
    const isMain = (each: TrackedProcess): boolean =>
      isWorker(each) && this.#mains.get(each.generation)?.pid === each.pid;
    await this.#signalAndWait(isMain, signal, Math.min(graceMs, FINAL_STOP_MS.main));
    await this.#signalAndWait(isWorker, signal, FINAL_STOP_MS.rest);
  }

  async stopService(generation: number, { signal, graceMs }: FinalStop): Promise<void> {
    // As in stopWorkers, a container has nothing to clean up.
    if (this.#mains.get(generation)?.isContainer) return;
    // A database may wait for its clients, and a frozen one cannot stop.
    await this.#signalAndWait((each) => !isOfService(each.generation), 'SIGKILL', 0);
    signalEach(this.#tree.members(generation), 'SIGCONT');
    const mainPid = this.#mains.get(generation)?.pid;
    await this.#signalAndWait(({ pid }) => pid === mainPid, signal, Math.min(graceMs, FINAL_STOP_MS.main));
  }

  async close(): Promise<void> {
    this.#poller.close();
    await this.#tree.killAll();
    await cleanUpServices(this.#setup);
    await this.#containers.removeAll();
    this.#effects?.close();
    const removeScratch = (): Promise<void> => rm(this.#setup.scratchDir, { recursive: true, force: true });
    await removeScratch().catch(() => this.#containers.emptyScratch().then(removeScratch));
  }

  #launchMain(launch: Launch, generation: number, role: Role): Launched {
    const { image, pid1 } = launch;
    const failed = (said: string): void => this.#send({ kind: 'container-failed', generation, said });
    if (image) return this.#containers.start({ ...launch, image }, generation, role, failed);
    return pid1 ? launchAsPid1(this.#launch, this.#tree, launch, generation) : this.#launch(launch, generation, role);
  }

  async #watchStart(generation: number, { found }: MainProcess, listens: boolean): Promise<void> {
    const pid = found && (await found);
    if (pid !== undefined) this.#record({ type: 'pid1-found', atMs: monotonicMs(), generation, pid });
    if (listens) await this.#reportWhenListening(generation);
  }

  async #runHelper({ launch, key }: Helper, onOutput?: Output['onOutput']): Promise<string | null> {
    const helper = ++this.#helpersStarted;
    const owner: Owner = -helper;
    this.#poller.begin();
    const end = await this.#launch(launch, owner, { onOutput }).ended;
    const survivors = this.#tree.members(owner).map(({ pid, name, generation }) => ({ pid, name, generation }));
    if (survivors.length > 0) {
      this.#record({ type: 'helper-exited', atMs: monotonicMs(), helper, key, survivors });
      this.#poller.awaitGone(owner);
    }
    return failureOf(end);
  }

  async #signalAndWait(isMeant: (tracked: TrackedProcess) => boolean, signal: Signal, waitMs: number): Promise<void> {
    const giveUpMs = monotonicMs() + waitMs;
    const reached = signalEach(this.#tree.members().filter(isMeant), signal).length > 0;
    while (reached && monotonicMs() < giveUpMs && this.#tree.members().some(isMeant)) await sleep(IDLE_POLL_MS);
  }

  /** 0 for a helper command, which has no port. */
  #portOf(generation: number): number {
    return this.#ports.get(generation) ?? 0;
  }

  #resolveTarget(generation: number, target: Target): TrackedProcess[] {
    const members = this.#tree.members(generation);
    const main = members.filter(({ pid }) => pid === this.#mains.get(generation)?.pid);
    if (target === 'group') return members.filter(({ group }) => group === main[0]?.group);
    if (target === 'children') return members.filter((tracked) => !main.includes(tracked));
    if (target !== 'listener') return target === 'tree' ? members : main;
    const { processes } = inspectPorts(members, [this.#portOf(generation)]);
    if (processes.every(({ listening }) => listening === undefined)) return main;
    return members.filter((_, index) => processes[index]?.listening);
  }

  #measuredPids(generation: number, of: MemoryMeasure, members: readonly TrackedProcess[]): number[] {
    const mainPid = this.#mains.get(generation)?.pid;
    return members.flatMap(({ owner, pid }) =>
      owner === generation && (of !== 'main-rss' || pid === mainPid) ? pid : [],
    );
  }

  #sendPeaks(members: readonly TrackedProcess[]): void {
    for (const [generation, meter] of this.#meters) {
      const rssMiB = meter.newPeakMiB(this.#measuredPids(generation, meter.measure, members));
      if (rssMiB !== undefined) this.#record({ type: 'measured', atMs: monotonicMs(), generation, rssMiB, peak: true });
    }
  }

  async #reportWhenListening(generation: number): Promise<void> {
    const isRunning = (): boolean => this.#mains.has(generation);
    const port = this.#portOf(generation);
    // The keeper's own socket must not be taken for a stranger's.
    if (port === this.#heldPort?.port) await this.#heldPort.released;
    const isUnseen = this.#mains.get(generation)?.standIn(generation) !== undefined;
    const listener = await awaitListener(this.#tree, port, generation, isRunning, isUnseen);
    if (listener === 'foreign') {
      if (isOfService(generation)) return this.#reportWhenListening(generation);
      this.#send({ kind: 'port-taken', port });
    } else if (listener && isRunning()) {
      this.#holders.set(generation, new Set(listener.pids));
      this.#send({ kind: 'host', port, host: listener.host });
      this.#record({
        type: 'listening',
        atMs: listener.atMs,
        generation,
        runtime: listener.pids.map(runtimeOf).find(Boolean),
      });
    }
  }

  /** Records a running generation's child starting or ending. If the port closed too, awaits a new listener. */
  #sendChange(type: 'child-started' | 'child-ended', { pid, name, generation }: TrackedProcess): void {
    if ((this.#mains.get(generation)?.pid ?? pid) === pid || isOfService(generation)) return;
    const holders = this.#holders.get(generation);
    const listening = type === 'child-ended' && holders?.delete(pid) && holders.size === 0;
    this.#record({ type, atMs: monotonicMs(), generation, pid, name, listening: listening || undefined });
    if (listening) void this.#reportWhenListening(generation);
  }

  async #sendExit(generation: number, { atMs, code, signal }: Ended): Promise<void> {
    // Descendants killed with the main process are not survivors, and must free the port before a restart.
    if (this.#killed.delete(generation)) await this.#tree.killAll(generation);
    const left = this.#tree.members(generation);
    const survivors = left.length > 0 ? inspectPorts(left, [this.#portOf(generation)]).processes : undefined;
    this.#mains.delete(generation);
    this.#holders.delete(generation);
    this.#meters.delete(generation);
    this.#record({ type: 'exited', atMs, generation, code, signal, survivors });
    if (survivors) this.#poller.awaitGone(generation);
  }

  #record(event: HistoryEvent): void {
    this.#send({ kind: 'events', events: [event] });
  }
}
