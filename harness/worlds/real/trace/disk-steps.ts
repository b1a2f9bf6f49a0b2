/**
 * Makes steps of the worker's changes to files. A hold does not stop the worker: it marks a point in the trace. What the
 * worker sends past that point is withheld, and once it is dead the folder is put back as it stood there.
 */

import { realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { EventOf } from '../../../core/history/events.js';
import type { Journal } from '../../../core/history/journal.js';
import type { Cancellable } from '../../../core/world/clock.js';
import type { ExchangeObserver } from '../../../core/world/protocol.js';
import { recordNow } from '../../../core/world/record-now.js';
import type { WorldSpec } from '../../../core/world/spec.js';
import { type Crash, DISK, type Disk, type Hold } from '../../../core/world/steps.js';
import type { Masks } from '../../../core/world/world.js';
import { type SystemClock, wallAheadMs } from '../clock.js';
import { dataFolderOf } from '../data-folder.js';
import { effectsFileOf, type Launch } from '../keeper/messages.js';
import type { Endpoints } from '../launch.js';
import { startingPreset } from '../presets.js';
import type { StepLog } from '../step-log.js';
import type { Change } from './changes.js';
import { Footprint, mayHoldData } from './footprint.js';
import { asLatin1, DiskProblem } from './listing.js';
import { type Model, sync } from './model.js';
import { Outputs } from './outputs.js';
import { Peers } from './peers.js';
import { Recording, type TraceListener } from './recording.js';
import { ResponseGate } from './response-gate.js';
import { tracerFor, underStrace } from './strace.js';
import { TraceFile } from './trace-file.js';

const POLL_MS = 5;
const COMMAND_IN_THE_WAY =
  'another command of the experiment was at work, and its changes cannot be undone. Have it finish first, as with enqueue.start: before-workers';

interface Surroundings {
  readonly clock: SystemClock;
  readonly journal: Journal;
  readonly masks: Masks;
  readonly steps: StepLog;
}

export class DiskSteps implements Disk {
  readonly #spec: WorldSpec;
  readonly #world: Surroundings;
  readonly #endpoints: Omit<Endpoints, 'port'>;
  readonly #wallAheadMs = wallAheadMs();
  readonly #gate = new ResponseGate(() => this.flush());
  readonly #files: TraceFile[] = [];
  /** The traces of the generations that have a process left, and of the commands that are running. */
  readonly #generations = new Map<number, TraceFile>();
  readonly #commands = new Set<TraceFile>();
  #footprint: Footprint | undefined;
  #peers: Peers | undefined;
  /** Undefined before the first worker, and once the traces are no longer read. */
  #recording: Recording | undefined;
  #isData: Recording['isData'] | undefined;
  #problem: string | undefined;
  #rewindsLeft: number;
  #poll: Cancellable | undefined;
  /** Those of the newest generation, if that is traced; and those of each generation that was held. */
  #outputs: Outputs | undefined;
  readonly #heldOutputs: Outputs[] = [];
  /** Waits for the last moment of the state after a step. */
  #holdAfter: ((hold: Hold) => void) | undefined;
  #point: Model | undefined;
  #rewind: { readonly crash: Crash; done(failure?: string): void } | undefined;

  constructor(spec: WorldSpec, world: Surroundings, endpoints: Omit<Endpoints, 'port'>) {
    [this.#spec, this.#world, this.#endpoints] = [spec, world, endpoints];
    this.#rewindsLeft = spec.rewinds;
  }

  traceWorker(launch: Launch, generation: number, port: number): Launch {
    if (!this.#footprint) this.#begin();
    this.flush();
    this.#outputs = undefined;
    if (this.#point || this.#rewind) this.#fail('another worker was started before the data could be put back');
    if (!this.#recording) return launch;
    const scratchDir = realpathSync(this.#endpoints.scratchDir);
    const relayPorts = Object.values(this.#endpoints.relayPorts ?? {});
    const outputs = new Outputs({ port, relayPorts, effectsFile: asLatin1(effectsFileOf({ scratchDir })) });
    this.#outputs = outputs;
    const [traced, file] = this.#trace(launch, this.#listenerOf(outputs));
    this.#generations.set(generation, file);
    return traced;
  }

  /** A command's changes are no steps, and count as synced. The second value is to be called when it has ended. */
  traceCommand(launch: Launch): [Launch, () => void] {
    const recording = this.#recording;
    if (!recording) return [launch, () => {}];
    const changing = ({ apply, nodes }: Change): void => {
      if (this.#point) throw new DiskProblem(COMMAND_IN_THE_WAY);
      apply();
      for (const node of nodes) sync(recording.model, node);
    };
    const [traced, file] = this.#trace(launch, { changing, changedOutside: () => {} });
    this.#commands.add(file);
    return [traced, () => this.#commands.delete(file)];
  }

  flush(): void {
    this.#world.journal.guarded(() => {
      this.#attempt(() => this.#recording?.catchUp());
      if (this.#gate.open === 0) this.#reach(this.#holdAfter);
    })();
  }

  send(isOfLoad: boolean, observer: ExchangeObserver, send: (observer: ExchangeObserver) => Cancellable): Cancellable {
    return this.#outputs ? this.#gate.send(this.#outputs, isOfLoad, observer, send) : send(observer);
  }

  /** How many bytes in all a relay may pass on from this port of the worker. */
  bytesAllowedFrom(port: number): number {
    this.flush();
    return Math.min(...this.#heldOutputs.map((outputs) => outputs.bytesAllowedFrom(port)));
  }

  takesBack(effect: EventOf<'effect'>): boolean {
    this.flush();
    return this.#heldOutputs.some((outputs) => outputs.takesBack(effect));
  }

  rewind(crash: Crash, done: (failure?: string) => void): void {
    if (this.#rewind) done('the worker had already been killed');
    else if (!this.#recording) done(this.#problem ?? 'the work was over');
    else if (this.#generations.size === 1) this.#rewind = { crash, done };
    else {
      this.#fail('another worker was running, and its changes cannot be undone');
      done(this.#problem);
    }
  }

  /** To be called before the supervisor learns that the generation has no process left. */
  generationEnded(generation: number): void {
    const file = this.#generations.get(generation);
    this.flush();
    this.#generations.delete(generation);
    this.#holdAfter = undefined;
    const [rewind, point, outputs] = [this.#rewind, this.#point, this.#outputs];
    if (!file || !(rewind || point || outputs?.isPast)) return;
    this.#attempt(() => {
      const recording = this.#recording;
      if (!rewind) throw new DiskProblem('the worker exited before the fault could kill it');
      if (this.#commands.size > 0) throw new DiskProblem(COMMAND_IN_THE_WAY);
      if (outputs?.escaped) throw new DiskProblem(`the worker went on past the step, and ${outputs.escaped}`);
      const unsynced = recording?.restore(point ?? recording.model, rewind.crash, [file]) ?? [];
      if (unsynced.length > 0)
        recordNow(this.#world, 'unsynced-dropped', { files: unsynced.map(this.#world.masks.text) });
    });
    [this.#rewind, this.#point] = [undefined, undefined];
    if (--this.#rewindsLeft <= 0 && !this.#spec.worker.steps.includes('disk')) this.#recording = undefined;
    if (outputs) this.#gate.dropWithheld(outputs);
    rewind?.done(this.#problem);
  }

  endWork(): void {
    this.flush();
    this.#attempt(() => this.#recording?.check([...this.#generations.values(), ...this.#commands]));
    this.#recording = undefined;
    this.#holdAfter = undefined;
    const scratchDir = realpathSync(this.#endpoints.scratchDir);
    const { servicePorts, relayPorts = {} } = this.#endpoints;
    const shown = (path: string): string => this.#world.masks.text(path.replace(scratchDir, '{dir}'));
    recordNow(this.#world, 'disk-traced', {
      problem: this.#problem,
      changed: this.#footprint?.hasChanged(this.#problem ? undefined : this.#isData) ?? false,
      elsewhere: this.#footprint?.elsewhere.map(shown) ?? [],
      removed: [...(this.#footprint?.removed ?? [])].map(shown),
      peers: this.#peers?.besides([servicePorts, relayPorts].flatMap(Object.values)).map(shown),
    });
  }

  recordAnew(): void {
    this.#poll?.cancel();
    for (const { path } of this.#files) rmSync(path);
    this.close();
    this.#heldOutputs.length = 0;
    this.#footprint = this.#problem = this.#point = this.#rewind = undefined;
  }

  close(): void {
    this.#recording = undefined;
    for (const file of this.#files.splice(0)) file.close();
  }

  #begin(): void {
    const { clock } = this.#world;
    const folder = dataFolderOf(this.#spec, this.#endpoints.scratchDir);
    this.#footprint = new Footprint(folder.kept);
    this.#peers = new Peers();
    this.#attempt(() => {
      tracerFor(this.#spec);
      this.#recording = new Recording(
        folder,
        this.#spec.services.some((service) => !startingPreset(service)),
      );
      this.#isData = this.#recording.isData;
    });
    const poll = (): void => {
      if (this.#recording) this.flush();
      else for (const file of this.#files) file.empty();
      this.#poll = clock.after(this.#recording ? POLL_MS : 10 * POLL_MS, poll);
    };
    poll();
  }

  #trace(launch: Launch, listener: TraceListener): [Launch, TraceFile] {
    const file = new TraceFile(join(this.#endpoints.scratchDir, `.exitdrill-trace-${this.#files.length + 1}`));
    this.#files.push(file);
    this.#recording?.follow(file, launch.cwd, listener);
    return [underStrace(launch, tracerFor(this.#spec), file.path), file];
  }

  #listenerOf(outputs: Outputs): TraceListener {
    const { clock, steps } = this.#world;
    // Between two steps of a request, the later state has more confirmed. Of an item, the earlier has less done.
    const endsState = this.#spec.phases.length > 0 ? ['exchange'] : ['exchange', 'effect'];
    let wallMs = 0;
    return {
      saw: (call) => {
        wallMs = call.wallMs;
        if (call.phase === 'began' && endsState.includes(outputs.kindOf(call) ?? '')) this.#reach(this.#holdAfter);
        outputs.take(call);
        this.#peers?.take(call);
      },
      changing: ({ label, apply }) => {
        if (label !== undefined) this.#reach(this.#holdAfter);
        if (label !== undefined && !outputs.isPast) {
          const atMs = Math.min(clock.fromMonotonic(wallMs - this.#wallAheadMs), clock.nowMs());
          const step = steps.begin(`${DISK}: ${label}`, undefined, atMs);
          this.#reach(step.holdBefore);
          this.#holdAfter = step.holdAfter;
        }
        apply();
      },
      changedOutside: (path, how) => {
        if (!mayHoldData(path)) return;
        outputs.changedOutside(path, how);
        if (how === 'written') this.#footprint?.wroteOutside(path);
        else this.#footprint?.removedOutside(path);
      },
    };
  }

  /** Marks the place up to which the trace has been read, if a trigger waits for it. */
  #reach(reached: ((hold: Hold) => void) | undefined): void {
    const [outputs, recording] = [this.#outputs, this.#recording];
    if (!reached || !outputs || !recording || outputs.isPast) return;
    this.#holdAfter = undefined;
    this.#point = structuredClone(recording.model);
    outputs.isPast = true;
    this.#heldOutputs.push(outputs);
    reached({ release: () => this.#fail('the worker could not be killed at the step'), abandon: () => {} });
  }

  #attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (error instanceof DiskProblem) this.#fail(error.message);
      else if (error instanceof Error && 'syscall' in error)
        this.#fail(`worker.data could not be used (${error.message})`);
      else throw error;
    }
  }

  #fail(problem: string): void {
    this.#problem ??= problem;
    this.#recording = undefined;
  }
}
