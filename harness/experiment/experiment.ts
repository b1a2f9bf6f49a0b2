/** An experiment as the engine uses it: checked, with defaults filled in and units turned into numbers. */

import type { FaultAction } from '../faults/registry.js';
import type { Imported } from '../files/importers/shared/import-log.js';
import type { SourceLocation } from '../primitives/bad-input.js';
import type { KeyPath } from '../primitives/key-path.js';
import type { PlanOf, SettingsOf } from './json-schema.js';
import type { KindName, Signal, Target } from './names.js';

export type Experiment<Kind extends KindName = KindName> = { [Each in Kind]: Identity<Each> & PlanOf[Each] }[Kind];

/** One whose worker is a process. */
export type ProcessExperiment = Experiment<'http' | 'jobs'>;

interface Identity<Kind extends KindName> {
  readonly kind: Kind;
  readonly name: string;
  /** What `supervisor.from` gave. */
  readonly imported?: Imported;
  /** Absent for a drill of `check`. */
  readonly file?: string;
  /** The folder that relative paths and commands start from. */
  readonly dir: string;
  /** The same experiment in the file's own keys, for storing and comparing. */
  readonly settings: SettingsOf[Kind];
  placeOf(path: KeyPath): SourceLocation;
}

/** What the supervisor, the load and the faults work from. */
export interface ProcessPlan {
  readonly services: readonly Service[];
  /** Each replica has a port of its own, and requests go to those that are ready. */
  readonly balanced: boolean;
  readonly worker: WorkerPlan;
  readonly supervisor: SupervisorPolicy;
  readonly load: readonly Phase[];
  readonly faults: readonly Fault[];
  readonly deadlineMs?: number;
}

export interface HttpPlan extends ProcessPlan {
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

/** What a deploy can change. */
export interface WorkerVersion {
  readonly program: { readonly fixture: FixturePlan } | { readonly command: Command };
  readonly env: Readonly<Record<string, TextOrSecret>>;
}

export interface WorkerPlan extends WorkerVersion {
  readonly replicas: number;
  /** The package of each program that it needs. */
  readonly requires: Readonly<Record<string, string>>;
  readonly cwd: string;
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
  readonly survivors: 'leave' | 'kill';
  readonly routingLagMs?: number;
}

export interface RestartPolicy {
  readonly when: 'always' | 'failure' | 'never' | 'success' | 'signal';
  /** Exit codes and signals, as text. `signal` stands for any. */
  readonly cleanExits: readonly string[];
  readonly neverOn?: readonly string[];
  readonly alwaysOn?: readonly string[];
  readonly counting: 'restarts' | 'starts' | 'failed-starts' | 'short-runs';
  readonly minUptimeMs?: number;
  readonly shortRunDelayMs?: readonly number[];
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
  readonly wake: boolean;
  readonly kill: 'tree' | 'main' | 'none';
  readonly preStopInGrace: boolean;
  readonly target: Target;
  readonly preStop?: { readonly waitMs: number } | { readonly command: Command };
}

export interface MemoryPolicy {
  readonly limitMiB: number;
  readonly source: 'rss' | 'main-rss' | 'reported';
  readonly action: 'kill' | 'stop';
  readonly intervalMs: number;
}

export interface LivenessPolicy {
  readonly http: string;
  readonly intervalMs: number;
  readonly timeoutMs: number;
  readonly initialDelayMs?: number;
  readonly failures: number;
}

/** Every shape of load comes down to so many requests, so far apart. A burst has an interval of 0. */
export interface Phase {
  readonly requests: number;
  readonly intervalMs: number;
  readonly start: PhaseStart;
  readonly request: RequestPlan;
  readonly followUp: boolean;
  readonly retries: number;
  readonly retryAfterMs: number;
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
  readonly action: FaultAction;
  readonly trigger: Trigger;
  /** Counted from 1. */
  readonly replica: number;
  readonly needsInFlight: boolean;
  readonly afterMs: number;
  /** `times` is undefined for a fault that repeats until the load has settled. */
  readonly repeat?: { readonly everyMs: number; readonly times?: number };
}

export const COUNTED = ['inFlight', 'read', 'responding', 'answered', 'signalled', 'started', 'done'] as const;
export type Counted = (typeof COUNTED)[number];

export type Trigger =
  | { readonly on: 'time'; readonly atMs: number }
  /** With `phase`, the count is not looked at before that phase of load has begun. */
  | { readonly on: Counted; readonly count: number; readonly phase?: number }
  | { readonly on: 'log'; readonly text: string };

export interface SimAssumptions {
  readonly startupMs: number;
  readonly failedStartMs: number;
  readonly rssMiB: number;
}
