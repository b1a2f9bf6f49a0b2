/** The messages between the harness and the keeper. Every `atMs` here is on the machine's monotonic clock. */

import { join } from 'node:path';
import type { EventFields, EventOf, HistoryEvent, ProcessInfo } from '../../../core/history/events.js';
import type { Signal, Target } from '../../../core/primitives/signals.js';
import type { Engine } from '../../../core/world/launcher.js';
import type { LoopbackHost } from '../../../core/world/protocol.js';
import type { FinalStop } from '../../../core/world/spec.js';
import type { Delivery, MemoryMeasure } from '../../../core/world/world.js';
import type { TrackedProcess } from '../../os/process-tree.js';
import type { SocketTable } from '../../os/sockets.js';

export interface Launch {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  /** True: a command is PID 1 of its own namespace. False: the engine's init is PID 1 of a container. */
  readonly pid1?: boolean;
  /** With an image, `argv` replaces its CMD. */
  readonly image?: { readonly name: string; readonly engine: Engine };
}

/** Where a preset keeps its data, and the command that releases what its program holds elsewhere. */
export interface ServiceFolder {
  readonly dir: string;
  readonly cleanUp?: readonly string[];
}

export interface KeeperSetup {
  readonly envMarker: string;
  /** Made and removed by the keeper. */
  readonly scratchDir: string;
  readonly serviceFolders: readonly ServiceFolder[];
  /** The harness's environment. The keeper's own has been through a shell, which adds and drops variables. */
  readonly env: NodeJS.ProcessEnv;
  readonly effects: boolean;
  /** Those in which the run may have containers. */
  readonly engines: readonly Engine[];
  /** The worker is the fixture, which reports its memory in its output. */
  readonly reports: boolean;
  /** Other runs share the machine. */
  readonly pollsSeldom: boolean;
  /** The texts of `ready.log` and `when.log`. */
  readonly awaited: readonly string[];
  /** Masked in every line of output before it leaves the keeper. */
  readonly secrets: readonly string[];
}

export const effectsFileOf = ({ scratchDir }: Pick<KeeperSetup, 'scratchDir'>): string =>
  join(scratchDir, '.exitdrill-effects');

/** A command that is not supervised. `key` is its key path. */
export type Helper = { readonly launch: Launch; readonly key: string };

/** The keeper knows a service's generations by numbers from here on, which no worker reaches. */
export const FIRST_SERVICE_GENERATION = 2 ** 30;
export const isOfService = (generation: number): boolean => generation >= FIRST_SERVICE_GENERATION;

/** What a generation is: a replica of the worker, or a service. */
export type Role = {
  readonly port: number;
  readonly listens: boolean;
  readonly replica?: number;
  readonly service?: string;
};

export interface PortState extends Pick<SocketTable, 'stages' | 'timeWait'> {
  readonly processes: readonly ProcessInfo[];
  readonly otherPorts: readonly number[];
  readonly portIsOpen: boolean;
}

/** The state that is the run's own. Without `cwd`, no file of the worker outlasts it. */
export interface OwnState {
  readonly cwd?: string;
  readonly folders: readonly string[];
  readonly ports: readonly number[];
  readonly sinceEpochMs: number;
}

export interface KeeperCalls {
  spawn(generation: number, launch: Launch, role: Role): void;
  signal(generation: number, signal: Signal, target: Target): Delivery | Promise<Delivery>;
  watchPeak(generation: number, of: MemoryMeasure): void;
  measureRss(generation: number, of: MemoryMeasure): number | null;
  survey(ports: readonly number[]): PortState;
  surveyState(own: OwnState): EventFields['state-surveyed'];
  holdPort(port: number): Promise<void>;
  releasePort(): void;
  whenIdle(generation: number, stretch: number): Promise<void>;
  run(helper: Helper, generation: number): Promise<string | null>;
  /** The output comes in `output` events that have this `stream`. */
  runForOutput(helper: Helper, stream: number): Promise<string | null>;
  stopWorkers(stop: FinalStop): Promise<void>;
  stopService(generation: number, stop: FinalStop): Promise<void>;
}

export type ToKeeper =
  | { readonly kind: 'setup'; readonly setup: KeeperSetup }
  | { readonly kind: 'call'; readonly id: number; readonly method: keyof KeeperCalls; readonly parameters: unknown[] };

export type KeeperEvent =
  | { readonly kind: 'events'; readonly events: readonly HistoryEvent[] }
  /** Each `line` is an awaited text that has just been printed. */
  | { readonly kind: 'awaited'; readonly events: readonly EventOf<'logged'>[] }
  | { readonly kind: 'host'; readonly port: number; readonly host: LoopbackHost }
  | { readonly kind: 'output'; readonly stream: number; readonly text: string }
  | { readonly kind: 'spawn-failed'; readonly generation: number; readonly code: string }
  | { readonly kind: 'container-failed'; readonly generation: number; readonly said: string }
  | { readonly kind: 'over-limit'; readonly detail: string }
  | { readonly kind: 'port-taken'; readonly port: number };

export type FromKeeper =
  | KeeperEvent
  /** The keeper is about to exit. */
  | { readonly kind: 'failed'; readonly why: string }
  | { readonly kind: 'reply'; readonly id: number; readonly value: unknown }
  /** So that the harness can clean up if the keeper is killed. */
  | { readonly kind: 'tree'; readonly members: readonly TrackedProcess[] };

/** `sent` is called once the message has left the keeper. */
export type Send = (message: FromKeeper, sent?: () => void) => void;
