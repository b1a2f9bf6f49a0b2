/**
 * What the supervisor, the load and the faults need from their surroundings. They are written once, against this.
 * It takes callbacks rather than promises, so that virtual time can run an event to its end before the next.
 */
import type { Command, RequestPlan, Service, WorkerVersion } from '../experiment/experiment.js';
import type { Signal, Target } from '../experiment/names.js';
import type { Cause, Survey } from '../history/events.js';
import type { Journal } from '../history/journal.js';

export interface World {
  readonly journal: Pick<Journal, 'record' | 'on'>;
  readonly clock: Clock;
  readonly processes: Processes;
  readonly transport: Transport;
  /** Absent where there are no requests to see, so that a signal need not wait for a look. */
  survey?(done: (survey: Survey) => void, replica?: number): void;
}

/** The real world can run further programs for an experiment. */
export interface HelperWorld extends World {
  readonly helpers: {
    /** `listening` is called when it accepts connections on its own port, and `ended` if it ever exits. */
    startService(service: Service, listening: () => void, ended: (how: string) => void): void;
    /** Runs a command to its end, for its standard output. */
    runForOutput(command: Command, done: (answer: CommandOutput) => void): void;
  };
  readonly masks: Masks;
}

/** An answer is not masked. Whatever is recorded of it must go through one of these. */
export interface Masks {
  text(text: string): string;
  /** Gives an item's id as the `effect` events have it. */
  id(id: string): string;
}

export type CommandOutput = { readonly output: string } | { readonly failure: string };

/** A world owns every timer, process and socket made through it. */
export interface OpenWorld extends World {
  close(): Promise<void>;
}

export interface Cancellable {
  cancel(): void;
}

export interface Clock {
  nowMs(): number;
  at(atMs: number, action: () => void): Cancellable;
  after(delayMs: number, action: () => void): Cancellable;
  /** Like `at`, but yields to everything else that is due at that instant. */
  atEndOfInstant(atMs: number, action: () => void): Cancellable;
}

export interface Processes {
  /** The world records what it then sees: `spawned`, `listening`, `logged`, `reported`, `exited` and `gone`. */
  spawn(generation: number, as?: Placement): void;
  signal(generation: number, signal: Signal, target: Target, done: (delivery: Delivery) => void): void;
  measureRss(generation: number, of: 'main' | 'tree', done: (rssMiB: number | null) => void): void;
  /** Whether a null reading may be followed by a figure, as while a process is being spawned or replaced. */
  readonly rssHasGaps?: boolean;
  /** Calls back once the generation is not on its way to an exit: it is idle, or its exit is recorded. */
  whenIdle(generation: number, done: () => void): void;
  /** Runs a helper command to its end, beside a generation. */
  run(command: Command, generation: number, done: (failure: string | null) => void): void;
}

/** By default, the first replica and the experiment's own worker. */
export interface Placement {
  readonly replica: number;
  readonly version: WorkerVersion;
}

export interface Delivery {
  readonly atMs: number;
  /** Empty if the target had no process. */
  readonly pids: readonly number[];
}

export interface Transport {
  /** `id` names the request in surveys; a probe has none. Once cancelled, the observer hears no more. */
  send(request: RequestPlan, observer: ExchangeObserver, id?: number, replica?: number): Cancellable;
  /** Closes the kept-alive connections that are idle, and says how many there were. */
  closeIdle(replica?: number): number;
}

export interface ExchangeObserver {
  written(reused: boolean): void;
  responding(status: number): void;
  ended(end: ExchangeEnd): void;
}

export type ExchangeEnd =
  | { readonly status: number; readonly keptAlive?: boolean }
  | { readonly cause: Cause }
  | { readonly unsendable: string };
