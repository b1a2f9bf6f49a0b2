/** An experiment as the engine uses it: checked, with defaults filled in and units turned into numbers. */
import type { Place } from './bad-input.js';
import type { KeyPath } from './key-path.js';
import type { PlanOf, SettingsOf } from './kinds.js';
import type { KindName, Signal, Target } from './vocabulary.js';

export type Experiment<Kind extends KindName = KindName> = { [Each in Kind]: Identity<Each> & PlanOf[Each] }[Kind];

/** One whose worker is a process. */
export type ProcessExperiment = Experiment<'http' | 'jobs'>;

interface Identity<Kind extends KindName> {
  readonly kind: Kind;
  readonly name: string;
  /** Absent for a drill of `check`. */
  readonly file?: string;
  /** The folder that relative paths and commands start from. */
  readonly dir: string;
  /** The same experiment in the file's own keys, for storing and comparing. */
  readonly settings: SettingsOf[Kind];
  placeOf(path: KeyPath): Place;
}

/** What the supervisor, the load and the faults work from. */
export interface Plan {
  readonly services: readonly Service[];
  readonly worker: WorkerPlan;
  readonly supervisor: SupervisorPolicy;
  readonly load: readonly Phase[];
  readonly faults: readonly Fault[];
  readonly deadlineMs?: number;
}

export interface HttpPlan extends Plan {
  readonly sim: SimAssumptions;
}

/** A program that the worker needs, such as a broker. It is not supervised. */
export interface Service {
  readonly name: string;
  readonly command: Command;
  /** What to install if the program is missing. */
  readonly package?: string;
  readonly readyLog?: string;
}

export type Command = string | readonly string[];
export type TextOrSecret = string | { readonly fromEnv: string };

export interface WorkerPlan {
  readonly program: { readonly fixture: FixturePlan } | { readonly command: Command };
  readonly cwd: string;
  readonly env: Readonly<Record<string, TextOrSecret>>;
  readonly port?: number;
  readonly effects: boolean;
  /** Whether it is expected to listen on its port. */
  readonly listens: boolean;
  readonly ready: { readonly http?: string; readonly log?: string; readonly timeoutMs: number };
}

export interface FixturePlan {
  readonly workMs: number;
  readonly staggerMs: number;
  readonly crashAfter?: number;
  readonly hangAfter?: number;
  readonly neverStarts: boolean;
  readonly bytesPerRequest: number;
  readonly softLimitBytes?: number;
  readonly shutdown: 'graceful' | 'reject' | 'abrupt' | 'ignore';
}

export interface SupervisorPolicy {
  readonly restart: RestartPolicy;
  readonly stop: StopPolicy;
  readonly memory?: MemoryPolicy;
  readonly liveness?: LivenessPolicy;
  readonly routingLagMs?: number;
}

export interface RestartPolicy {
  readonly when: 'always' | 'failure' | 'never';
  readonly delay:
    | { readonly ladderMs: readonly number[] }
    | { readonly initialMs: number; readonly factor: number; readonly maxMs: number };
  readonly limit?: number;
  readonly windowMs?: number;
  readonly resetAfterMs?: number;
}

export interface StopPolicy {
  readonly signal: Signal;
  readonly graceMs: number;
  readonly target: Target;
  readonly preStop?: { readonly waitMs: number } | { readonly command: Command };
}

export interface MemoryPolicy {
  readonly limitMiB: number;
  readonly source: 'rss' | 'reported';
  readonly intervalMs: number;
}

export interface LivenessPolicy {
  readonly http: string;
  readonly intervalMs: number;
  readonly timeoutMs: number;
  readonly failures: number;
}

/** Every shape of load comes down to so many requests, so far apart. A burst has an interval of 0. */
export interface Phase {
  readonly requests: number;
  readonly intervalMs: number;
  readonly start: PhaseStart;
  readonly request: RequestPlan;
  readonly followUp: boolean;
  readonly releaseMs?: number;
  readonly timeoutMs: number;
  readonly okStatus: readonly { readonly min: number; readonly max: number }[];
}

/** A phase begins this long after the event, and never before the schedule of the one before it has ended. */
export interface PhaseStart {
  readonly on: 'launch' | 'previous' | 'ready' | 'settled' | 'signalled' | 'restarted';
  readonly afterMs: number;
}

export interface RequestPlan {
  readonly method: string;
  readonly path: string;
  readonly headers: Readonly<Record<string, TextOrSecret>>;
  readonly body?: string;
  readonly connections: 'fresh' | 'keep-alive';
  readonly holdBackMs?: number;
  readonly readAfterMs?: number;
  readonly stream?: 'http' | 'websocket';
}

export interface Fault {
  readonly action: Action;
  readonly trigger: Trigger;
  /** Counted from 1. */
  readonly replica: number;
  readonly needsInFlight: boolean;
  readonly afterMs: number;
  /** `times` is undefined for a fault that repeats until the load has settled. */
  readonly repeat?: { readonly everyMs: number; readonly times?: number };
}

export type Action =
  | { readonly do: 'stop' | 'replace'; readonly stop: StopPolicy; readonly patienceMs?: number }
  | { readonly do: 'kill' | 'signal'; readonly signal: Signal; readonly target: Target }
  | { readonly do: 'freeze'; readonly forMs: number; readonly target: Target }
  | { readonly do: 'run'; readonly command: Command };

export const COUNTED = ['inFlight', 'read', 'responding', 'answered', 'signalled', 'started', 'done'] as const;
export type Counted = (typeof COUNTED)[number];

export type Trigger =
  | { readonly on: 'time'; readonly atMs: number }
  | { readonly on: Counted; readonly count: number }
  | { readonly on: 'log'; readonly text: string };

export interface SimAssumptions {
  readonly startupMs: number;
  readonly failedStartMs: number;
  readonly rssMiB: number;
}
