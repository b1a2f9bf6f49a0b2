/** The events that a run records. Every metric, finding and timeline is computed from them. See docs/reference/formats.md. */

import type { Signal, Target } from '../primitives/signals.js';

export const HISTORY_VERSION = 2;

export type WorldName = 'real' | 'simulated';
export const PROTOCOL_NAMES = ['http', 'https', 'h2c', 'h2', 'grpc'] as const;
export type ProtocolName = (typeof PROTOCOL_NAMES)[number];
export const isHttp2 = (name: string | undefined): boolean => name === 'h2c' || name === 'h2' || name === 'grpc';

/** `refused-stream`: an HTTP/2 server said that it never began the request, which is safe to send again. */
export const CAUSES = [
  'refused',
  'reset',
  'closed',
  'truncated',
  'malformed',
  'timeout',
  'refused-stream',
  'tls-error',
] as const;
export type Cause = (typeof CAUSES)[number];
/** Whether the worker is known not to have begun the request. */
export const wasRefused = (cause: Cause | undefined): boolean => cause === 'refused' || cause === 'refused-stream';

/** Whether the worker's side ended the connection, as it does when a process exits. */
export const isBroken = (cause: Cause | undefined): boolean =>
  cause !== undefined && cause !== 'timeout' && cause !== 'malformed' && cause !== 'tls-error';
/** `not-serving`: the gRPC health service answered with anything but SERVING. */
const FAILED_RESPONSES = ['not-serving', 'too-many-redirects', 'redirect-to-other-port-or-scheme'] as const;
export type ProbeFailure = number | Cause | (typeof FAILED_RESPONSES)[number];
export const gotResponse = (failure: ProbeFailure | 'ok' | undefined): boolean =>
  typeof failure === 'number' || FAILED_RESPONSES.some((each) => each === failure);

export type Stage = 'unsent' | 'queued' | 'read' | 'responding' | 'unknown';
const STOP_REASONS = ['stop', 'replace', 'liveness', 'memory'] as const;
export type StopReason = (typeof STOP_REASONS)[number];
export const SIGNAL_REASONS = [
  ...STOP_REASONS,
  'grace',
  'survivors',
  'kill',
  'power-loss',
  'signal',
  'freeze',
  'thaw',
] as const;
export type SignalReason = (typeof SIGNAL_REASONS)[number];

export const VERBS = ['queued', 'start', 'done', 'failed', 'cancelled'] as const;
export type Verb = (typeof VERBS)[number];

export type Decision =
  { readonly decision: 'restart'; readonly delayMs: number } | { readonly decision: 'give-up' | 'stay-down' };

export type Ending =
  | { readonly reason: 'complete' | 'never-ready' | 'deadline' | 'interrupted' }
  /** `service`: the one that could not be started. */
  | {
      readonly reason: 'bad-input' | 'harness-error' | 'over-limit';
      readonly detail: string;
      readonly service?: string;
    };

/** What runs a server, as far as its fixes differ. */
export type Runtime =
  'Node' | 'Next.js' | 'NestJS' | 'Python' | 'gunicorn' | 'uvicorn' | 'uWSGI' | 'Go' | 'Ruby' | 'Java' | 'nginx';

export interface ProcessInfo {
  readonly pid: number;
  readonly name: string;
  readonly generation: number;
  /** Whether the process holds the listening socket. Absent where that cannot be seen. */
  readonly listening?: boolean;
  readonly parentPid?: number;
  /** Stands for a whole container, whose processes cannot be seen. */
  readonly unseen?: true;
  /** In a survey, of a process that does not listen: all its threads are asleep. */
  readonly idle?: boolean;
  /** In a survey, of a process below a PID 1 that does not listen: the signals for which it has a handler. */
  readonly handles?: readonly Signal[];
}

/** The worker and its connections, seen from outside. */
export interface Survey {
  readonly processes: readonly ProcessInfo[];
  /** Ports that these processes listen on, other than the worker's. */
  readonly otherPorts: readonly number[];
  /** The ids of the open requests, by stage. */
  readonly stages: Partial<Record<Stage, readonly number[]>>;
  readonly idleConnections: number;
  /** Closed connections that the kernel still keeps on the worker's port. */
  readonly timeWait: number;
}

/** Before a signal, during a watched stop, just before the grace runs out, or as the run ends. */
export type Moment = 'signal' | 'stopping' | 'deadline' | 'end';

/** The writes with these numbers were each found this many times. */
export type StoredWrites = readonly [first: number, last: number, times: number];

/**
 * An answered write that the audit sent itself, on a route with missing writes, and that no fault followed. `displaces`: it
 * was listed, and a write that had been listed before it no longer was. `same-id`: the server gave two such writes one id.
 */
export interface ControlWrite {
  readonly route?: string;
  readonly result: 'listed' | 'unlisted' | 'displaces' | 'same-id';
}

/** Of writes that can be looked for only with what their flows kept. */
export interface FlowWrites {
  /** Those that were not looked for, since no answer gave those values. */
  readonly unknown: readonly number[];
  /** The id that the server gave to each missing write. */
  readonly serverIds: readonly (readonly [write: number, id: string])[];
  /** The missing writes whose id the server gave to a later one too. */
  readonly reused: readonly number[];
}

/** A copy starts at once with the other, `beside` the other as that serves, or `alone` after that has gone. */
export type CopyRound = 'together' | 'beside' | 'alone';
export type CopyResult = 'served' | 'exited' | 'waiting';

/** `unknown`: the invariant could not be asked. */
export type InvariantResult = 'held' | 'broken' | 'unknown';

/** A body with no length and no chunks, so that only its connection's end ended it. */
export interface UnframedBody {
  readonly bytes: number;
  /** Absent if the body is empty. */
  readonly lastByte?: number;
}

interface Settled {
  readonly id: number;
  /** Behind a balancer: the replica that got the request, or 0 if none was ready. */
  readonly replica?: number;
  /** When the request was written to a connection. Absent if it never had one. */
  readonly writtenMs?: number;
  /** The request went over a kept-alive connection that had already served another. */
  readonly reused?: true;
}

/** The fields of each type of event. A feature adds its own types by merging into this interface. */
export interface EventFields {
  /** With a `stretch`, the run's clock ran so many times slower than the machine's. Only `sampled` is in real time then. */
  began: { readonly version: number; readonly world: WorldName; readonly stretch?: number };
  ended: Ending;

  /** With `pid1`, the main process is PID 1 of a namespace, and `pid` is only that of the program which starts it. */
  spawned: { readonly generation: number; readonly pid: number; readonly replica?: number; readonly pid1?: true };
  /** The id that a generation's PID 1 has on this machine. */
  'pid1-found': { readonly generation: number; readonly pid: number };
  listening: { readonly generation: number; readonly runtime?: Runtime };
  ready: { readonly generation: number };
  /** A generation that was ready has failed its readiness probe; and has passed it again. */
  unready: { readonly generation: number };
  'ready-again': { readonly generation: number };
  /** The generation is 0 for a service or another helper command. */
  logged: {
    readonly generation: number;
    readonly line: string;
    readonly service?: string;
    /** How many lines the cap on the log left out just before this one. */
    readonly skippedBefore?: number;
    /** Only for listeners: the line is unfinished, and is never stored. */
    readonly announced?: true;
    /** Only for listeners: the awaited texts that the line had before it was masked and cut. */
    readonly awaited?: readonly string[];
  };
  'log-skipped': { readonly lines: number; readonly service?: string };
  reported: { readonly generation: number; readonly heldMiB: number; readonly evicted: number };
  /** With `peak`, the figure is the kernel's record of an earlier moment. */
  measured: { readonly generation: number; readonly rssMiB: number; readonly peak?: true };
  'probe-failed': {
    readonly generation: number;
    readonly probe: 'ready' | 'liveness' | 'startup';
    readonly result: ProbeFailure;
  };
  stopping: { readonly generation: number; readonly reason: StopReason };
  /** During a watched stop: a readiness probe, or the last probe before the grace runs out. */
  'stop-probed': {
    readonly generation: number;
    readonly probe: 'ready' | 'last';
    readonly sentMs: number;
    readonly result: 'ok' | ProbeFailure;
  };
  signalled: {
    readonly generation: number;
    readonly signal: Signal;
    readonly target: Target;
    readonly reason: SignalReason;
    readonly pids: readonly number[];
    /** A container engine passed the signal on, at some moment within this long. */
    readonly withinMs?: number;
  };
  exited: {
    readonly generation: number;
    readonly code: number | null;
    readonly signal: string | null;
    /** Descendants that outlived the main process. */
    readonly survivors?: readonly ProcessInfo[];
  };
  /** The grace is over, and the policy sends no SIGKILL. */
  overdue: { readonly generation: number };
  /** The last of a generation's survivors has ended. */
  gone: { readonly generation: number };
  decided: { readonly generation: number } & Decision;
  surveyed: Survey & { readonly moment: Moment };
  'child-started': ProcessInfo;
  /** `listening` is true if no other process of the generation held the port. */
  'child-ended': ProcessInfo;
  /** An event of a service's own history, in which generations count from 1. */
  service: { readonly service: string; readonly event: HistoryEvent };
  /** After the load, one more request on a route that had failed since a service's fault. */
  'recovery-probed': { readonly route?: string; readonly sentMs: number; readonly result: 'ok' | number | Cause };
  /** What still failed after a service was back is given to a new worker. What follows is not judged. */
  'new-worker-began': { readonly failing: 'requests' | 'login' | 'items' };
  /** With `failsAlike`, the new worker did no better, or did not get ready. */
  'new-worker-tried': { readonly failsAlike: boolean };
  /** A helper command, which the experiment has at `key`, has exited and left processes running. */
  'helper-exited': { readonly helper: number; readonly key: string; readonly survivors: readonly ProcessInfo[] };
  /** The last process that a helper command left has ended before the run did. */
  'helper-gone': { readonly helper: number };
  /** The experiment sets a variable, at `key`, that exitdrill gives a value of its own. */
  'variable-overridden': { readonly key: string };
  /** Under `firstStart`, until a request is answered: a change in `{dir}`, such as "create schema.lock". */
  'data-changed': { readonly label: string };
  /**
   * State that is not the run's own: files that the worker writes to, ports that it is connected to, and folders from
   * which a file has gone since the run began.
   */
  'state-surveyed': {
    readonly files: readonly string[];
    readonly ports: readonly number[];
    readonly folders?: readonly string[];
  };
  /** Without a `step`, the start had fewer steps than were asked for. */
  'start-killed': { readonly generation: number; readonly step?: string };
  'port-held': Record<never, never>;
  'port-released': { readonly after: 'exit' | 'bind-error' | 'time' };
  'copy-tried': { readonly generation: number; readonly round: CopyRound; readonly result: CopyResult };
  /** No worker got ready after what `firstStart` did, so no load is sent. */
  'start-failed': Record<never, never>;
  /** A line of the effects file. */
  effect: { readonly verb: Verb; readonly key: string };
  /** The effects file has text that is not a valid line. */
  garbled: { readonly why: string };
  /** The command that enqueues the items has ended. */
  enqueued: Record<never, never>;
  /** The output of the `inspect` command, at the end of the run. */
  inspected: {
    readonly failed: readonly string[];
    readonly cancelled: readonly string[];
    readonly waiting?: number;
    readonly metrics: Readonly<Record<string, number | boolean | null>>;
  };

  /** How the machine's time was spent since the last such event. */
  sampled: {
    /** The longest that one of the run's threads waited for a core. */
    readonly waitMs: number;
    /** How long the threads of the worker and the services waited, and ran, in all. */
    readonly workerWaitMs: number;
    readonly workerRunMs: number;
    readonly ownCpuMs: number;
    readonly otherCpuMs: number;
    /** The most that the hypervisor took from one core. */
    readonly stealMs: number;
    /** How long a cgroup's CPU quota stopped the run, added up over the cores. Absent if it did not. */
    readonly throttledMs?: number;
  };
  /** A timer of the harness fired this late. */
  lagged: { readonly lateMs: number };

  /** In a model: the consumer or the scheduler goes down now, for `forMs`. */
  outage: { readonly forMs: number };
  'fault-fired': { readonly fault: number; readonly do: string; readonly service?: string };
  'deploy-ended': { readonly beganMs: number; readonly stalled: boolean; readonly started: readonly number[] };
  /** The command of a `run` fault has exited. */
  'command-ended': { readonly beganMs: number };
  /** The counts are of processes. `kept`: old workers that are still there beside the new ones. */
  'reload-ended': Readonly<Record<'generation' | 'beganMs' | 'started' | 'ended' | 'kept', number>> & {
    readonly replaced: boolean;
  };
  /** An exchange with a service has begun, or a file was changed. `follows`: the exchange before it on its connection. */
  step: { readonly id: number; readonly label: string; readonly follows?: string };
  /** `bytes`: the length of the reply's first part. Replies that come together have equal shares. */
  'step-replied': { readonly id: number; readonly bytes?: number };
  /** The step that a trigger names did not come, and the trigger has taken another. */
  'step-replaced': { readonly label: string; readonly instead: string };
  /**
   * Once the work is over, where changes to files were to be recorded. `problem`: why the record cannot be used, with its
   * fix. `changed`: the worker's data is not as it was. `elsewhere`: the other files that it wrote to, and `removed`:
   * those that it removed. `peers`: what it talked to that is no service, as `:PORT` or the path of a socket.
   */
  'disk-traced': {
    readonly problem?: string;
    readonly changed: boolean;
    readonly elsewhere: readonly string[];
    readonly removed?: readonly string[];
    readonly peers?: readonly string[];
  };
  /** A power loss has left these files of the worker's data otherwise than a kill would. */
  'unsynced-dropped': { readonly files: readonly string[] };
  /** The worker's connections to a service were reset. With `forMs`, so is each new one for that long. */
  'connections-cut': { readonly service: string; readonly connections: number; readonly forMs?: number };
  'cut-ended': { readonly service: string };
  'stall-began': { readonly service: string; readonly forMs: number };
  'fault-failed': { readonly fault: number; readonly why: string };

  'phase-began': { readonly phase: number };
  sent: {
    readonly id: number;
    readonly phase: number;
    readonly plannedMs: number;
    /** The request whose connection this one reuses at once. */
    readonly follows?: number;
    /** The first attempt, of which this is a retry. */
    readonly retryOf?: number;
    /** The request's Idempotency-Key. */
    readonly key?: string;
    /** The request's name in a mix or a flow. */
    readonly route?: string;
    /** The number of the request's write, which is in its `{id}` if it has one. */
    readonly write?: number;
    readonly flow?: number;
  };
  /** A step was answered without a value that its flow keeps. The first for each step has the start of the response. */
  'value-missing': { readonly flow: number; readonly name: string; readonly response?: string };
  'login-began': Record<never, never>;
  'logged-in': Record<never, never>;
  /** The start of the first response that a route gave with a status that is not accepted. */
  'rejection-read': { readonly status: number; readonly route?: string; readonly body: string };
  /** Once for each route: a response had no length and no chunks, so only its connection's end ended it. */
  unframed: { readonly route?: string };
  /** The run's work is over. What the worker and the services do from here on is not judged. */
  'audit-began': { readonly runId: string };
  /** `output` is the start of what the audit gave. With a `failure`, `stored` means nothing. */
  audited: {
    readonly stored: readonly StoredWrites[];
    readonly output: string;
    readonly failure?: string;
    readonly controls?: readonly ControlWrite[];
    /** Each write was asked for by itself, which cannot show a second copy. */
    readonly readBack?: true;
  } & Partial<FlowWrites>;
  /** The run's work is over, and so is its audit. What the worker and the services do from here on is not judged. */
  'invariants-began': Record<never, never>;
  /** The last try before the load, or after the faults. `seen` says why the invariant did not hold, or what it `printed`. */
  'invariant-tried': {
    readonly name: string;
    readonly moment: 'before' | 'after';
    readonly result: InvariantResult;
    readonly seen?: string;
    /** It held by its exit code alone, and its command printed more than an empty result. */
    readonly printed?: true;
  };
  /** The client closed its idle connections and streams. */
  released: { readonly generation: number; readonly idleConnections: number; readonly streams: number };
  /** A request of a phase with `hangUp` is over. `midway`: the client hung up before the worker had ended it. */
  'hung-up': { readonly midway: boolean };
  /** A response of a phase with `readAfter` has been read to its end. From `beganMs`, the client read nothing for `waitedMs`. */
  'read-slowly': { readonly beganMs: number; readonly waitedMs: number; readonly bytes: number };
  /** A connection of a phase with `connections: silent` was tried. */
  'connected-silently': { readonly opened: boolean };
  /** An HTTP/2 server's GOAWAY. The ids are those of the open requests: up to the last stream id, and above it. */
  goaway: {
    readonly connection: number;
    readonly lastStreamId: number;
    readonly code: number;
    readonly taken: readonly number[];
    readonly refused: readonly number[];
  };
  /** An HTTP/2 connection ended with no GOAWAY: the server closed it, or the client did at a `release`. */
  'closed-without-goaway': {
    readonly connection: number;
    readonly firstRequest: number;
    readonly by: 'server' | 'client';
  };
  /** `id` is that of the WebSocket's request. A reply is counted for the oldest message that has none. */
  'message-sent': { readonly id: number };
  'message-replied': { readonly id: number };
  /** The server ended the WebSocket. The code is 1005 for a close frame without one, and 1006 with no close frame. */
  'websocket-closed': { readonly id: number; readonly code: number };
  /** No request was answered, so other protocols are tried. What the worker does from here on is not judged. */
  'protocol-probe-began': Record<never, never>;
  /** The protocols in which the worker responded, and why it refused a TLS handshake, if it did. */
  'protocol-probed': {
    readonly spoken: readonly { readonly name: ProtocolName; readonly tls: boolean }[];
    readonly tlsError?: string;
  };
  /** Requests with the same `form` differ only in the values of their placeholders. */
  answered: Settled & { readonly status: number; readonly unframed?: UnframedBody & { readonly form: number } };
  rejected: Settled & { readonly status: number };
  /** In HTTP/2, with the number of the connection and the id of the stream. */
  dropped: Settled & { readonly cause: Cause; readonly connection?: number; readonly stream?: number };
  /** The harness could not send the request, so the worker is not blamed. */
  unsendable: { readonly id: number; readonly code: string };
}

export type EventType = keyof EventFields;

/** `atMs` counts from the launch of the run's first process, be that a service, `enqueue` or a worker, on one monotonic clock. */
export type EventOf<Type extends EventType> = {
  [Each in Type]: { readonly type: Each; readonly atMs: number } & EventFields[Each];
}[Type];

export type HistoryEvent = EventOf<EventType>;

export type Sink = (event: HistoryEvent) => void;

/** A longer line of output is cut. */
export const LONGEST_LOG_LINE = 2000;

/** The period of the timer whose lateness `lagged` records. */
export const HEARTBEAT_MS = 10;

/** Times are kept to the microsecond. */
export const roundMs = (ms: number): number => Math.round(ms * 1000) / 1000;

/** The resolution of a history's times. */
export const TIME_STEP_MS = 0.001;
