/**
 * The interface through which the supervisor, the load and the faults use a real or a simulated machine. Methods take
 * callbacks, not promises, so that virtual time can finish one event before starting the next.
 */
import type { EventFields, Survey } from '../history/events.js';
import type { Journal } from '../history/journal.js';
import type { Signal, Target } from '../primitives/signals.js';
import type { Clock } from './clock.js';
import type { Data } from './data.js';
import type { Command } from './launcher.js';
import type { CookieJar, Transport } from './protocol.js';
import type { Service, WorkerVersion } from './spec.js';
import type { Disk, ServiceConnections, Steps } from './steps.js';

export interface World {
  readonly journal: Pick<Journal, 'record' | 'on'>;
  readonly clock: Clock;
  readonly processes: Processes;
  readonly transport: Transport;
  readonly masks: Masks;
  /** 32 hexadecimal digits, which no other real run has. */
  readonly runId: string;
  /** The value of a variable that the experiment names in `fromEnv`. */
  variable(name: string): string;
  /** The processes of one service, whose events are recorded inside `service` events. Absent where no command can run. */
  hostOf?(service: Service): ServiceHost;
  /** Absent in a run without requests, so that signals are not delayed by a survey. */
  survey?(done: (survey: Survey) => void, replica?: number): void;
  /** Both are absent where no command can run. */
  readonly steps?: Steps;
  readonly connections?: ServiceConnections;
  /** Absent unless changes to files are recorded. */
  readonly disk?: Disk;
  /** Absent where no command can run. */
  readonly data?: Data;
  /** Absent where there are no files and no ports. */
  readonly startHost?: StartHost;
  /** Makes an empty jar. Absent where responses have no headers. */
  newCookieJar?(): CookieJar;
  /** Sends one request in each protocol. Absent where the network has no bytes. */
  probeProtocols?(done: (seen: EventFields['protocol-probed']) => void): void;
}

/** What `firstStart` needs. The port is the first replica's. */
export interface StartHost {
  holdPort(done: () => void): void;
  releasePort(): void;
  /** The world then records `data-changed`, until the returned function is called. */
  watchData(): () => void;
  surveyState(done: (elsewhere: EventFields['state-surveyed']) => void): void;
}

export type ServiceHost = Pick<World, 'processes' | 'survey'>;

/** The output of `runForOutput` is not masked. Mask any part of it before recording that part. */
export interface Masks {
  text(text: string): string;
  /** Gives an item's id as the `effect` events have it. */
  id(id: string): string;
  /** For a secret that becomes known during the run. */
  add(secret: string): void;
  /** For a secret of one flow among many. */
  addOfFlow(secret: string): void;
}

export const NO_MASKS: Masks = { text: (text) => text, id: (id) => id, add: () => {}, addOfFlow: () => {} };

/** A world owns every timer, process and socket made through it. */
export interface OpenWorld extends World {
  close(): Promise<void>;
}

/** The RSS or the PSS of the whole tree, or the RSS of the main process. */
export type MemoryMeasure = 'rss' | 'pss' | 'main-rss';

export interface Processes {
  /** The world records what it then sees: `spawned`, `listening`, `logged`, `reported`, `exited` and `gone`. */
  spawn(generation: number, replica: number, version: WorkerVersion): void;
  signal(generation: number, signal: Signal, target: Target, done: (delivery: Delivery) => void): void;
  measureRss(generation: number, of: MemoryMeasure, done: (rssMiB: number | null) => void): void;
  /** The world then records `measured`, with `peak`, for each new peak. Absent where memory cannot spike unseen. */
  watchPeak?(generation: number, of: MemoryMeasure): void;
  /** Whether a null RSS reading can be temporary, as while a process is being spawned or replaced. */
  readonly rssHasGaps?: boolean;
  /** Calls `done` once the generation is idle or has exited, so that an imminent exit is not missed. */
  whenIdle(generation: number, done: () => void): void;
  /** Runs a helper command to its end, with the generation's port and pid in its environment. */
  run(command: Command, generation: number, done: (failure: string | null) => void): void;
  /** Runs a helper command to its end, and passes on its standard output as it comes. */
  runForOutput(command: Command, onOutput: (text: string) => void, done: (failure: string | null) => void): void;
}

export interface Delivery {
  readonly atMs: number;
  /** Empty if the target had no process. */
  readonly pids: readonly number[];
  /** A container engine passed the signal on, at some moment within this long after `atMs`. */
  readonly withinMs?: number;
}

/** All that a model needs of a world. */
export type ModelWorld = Pick<World, 'clock' | 'journal'>;
