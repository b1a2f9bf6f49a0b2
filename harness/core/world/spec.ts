/** What an experiment needs of a world. A world sees nothing else of the experiment. */

import type { YamlSource } from '../config/yaml-source.js';
import type { ProtocolName } from '../history/events.js';
import type { KeyPath } from '../primitives/key-path.js';
import type { Signal } from '../primitives/signals.js';
import type { Command, Program } from './launcher.js';
import type { StepSource } from './steps.js';

/** A program that the worker needs, such as a database. */
export interface Service {
  readonly name: string;
  /** Empty if the preset starts the service. */
  readonly program: Program;
  readonly preset?: { readonly name: string; readonly args: readonly string[] };
  /** Laid over the worker's. */
  readonly env: Readonly<Record<string, TextOrSecret>>;
  /** By default, a free one. */
  readonly port?: number;
  /** What to install if the program is missing. */
  readonly package?: string;
  /** Whether the service is expected to listen on its port. */
  readonly listens: boolean;
  readonly finalStop: FinalStop;
}

/** How to stop what still runs at the end, before SIGKILL. */
export interface FinalStop {
  readonly signal: Signal;
  readonly graceMs: number;
}

export type TextOrSecret = string | { readonly fromEnv: string };

/** What a deploy can change. */
export interface WorkerVersion {
  readonly program: Program;
  readonly env: Readonly<Record<string, TextOrSecret>>;
}

/** `cert` and `key` are PEM files, from the worker's folder. */
export interface TlsPlan {
  readonly serverName?: string;
  readonly cert?: string;
  readonly key?: string;
}

export interface ProtocolPlan {
  readonly name: ProtocolName;
  /** Absent for a protocol without TLS. */
  readonly tls?: TlsPlan;
  readonly protoFiles?: readonly string[];
}

export interface WorkerPlan extends WorkerVersion {
  readonly protocol: ProtocolPlan;
  readonly replicas: number;
  /** Maps each required program to the package that provides it. */
  readonly requires: Readonly<Record<string, string>>;
  readonly cwd: string;
  /** The folder of its files: in `{dir}`, or else from `cwd`. */
  readonly data: string;
  readonly pid1?: boolean;
  readonly port?: number;
  readonly effects: boolean;
  /** The steps that are recorded, beside those that a trigger waits for. */
  readonly steps: readonly StepSource[];
  /** Whether the worker is expected to listen on its port. */
  readonly listens: boolean;
  readonly ready: {
    readonly http?: string;
    readonly headers?: Readonly<Record<string, string>>;
    readonly log?: string;
    readonly timeoutMs: number;
  };
}

export interface RequestPlan {
  readonly method: string;
  readonly path: string;
  readonly headers: Readonly<Record<string, TextOrSecret>>;
  readonly body?: string;
  readonly connections: 'fresh' | 'keep-alive' | 'silent';
  readonly hangUpMs?: number;
  /** Cancelling resets the connection, rather than closing it. */
  readonly resets?: boolean;
  readonly holdBackMs?: number;
  readonly readAfterMs?: number;
  readonly stream?: 'http' | 'websocket';
}

export interface SimAssumptions {
  readonly startupMs: number;
  readonly failedStartMs: number;
  readonly rssMiB: number;
}

/** `path` leads to the mapping that has the `command` key. */
export interface CommandUse {
  readonly path: KeyPath;
  readonly command: Command;
}

/** `path` leads to the mapping that describes the version. */
interface VersionUse extends WorkerVersion {
  readonly path: KeyPath;
}

export interface PhaseUse {
  readonly path: KeyPath;
  readonly requests: number;
  readonly intervalMs: number;
  /** Present if the worker sets the pace, so that no request can be late. */
  readonly clients?: object;
  readonly request: RequestPlan;
}

export interface RequestUse {
  readonly path: KeyPath;
  readonly request: RequestPlan;
  /** The environment variables whose values go into the body. */
  readonly variables: readonly string[];
}

export interface WorldNeeds {
  readonly worker: WorkerPlan;
  /** The versions that faults start later. */
  readonly laterVersions: readonly VersionUse[];
  /** With more than one, each replica has a port of its own. */
  readonly workerPorts: number;
  readonly services: readonly Service[];
  /** The services that the worker reaches through a relay. */
  readonly relayed: readonly string[];
  /** The steps that are recorded. */
  readonly steps: readonly StepSource[];
  /** How often faults may put the worker's data back. */
  readonly rewinds: number;
  /** Every command that the run may start. */
  readonly commands: readonly CommandUse[];
  readonly finalStop?: FinalStop;
  readonly phases: readonly PhaseUse[];
  /** Every request that the experiment describes. */
  readonly requests: readonly RequestUse[];
  /** The keys of the login, a flow's first `keep` and the audit, if there are any. All read responses. */
  readonly loginPath?: KeyPath;
  readonly keepPath?: KeyPath;
  readonly auditPath?: KeyPath;
  readonly hasFlows?: boolean;
  readonly hasFirstStart?: boolean;
  /** Texts that the run waits for in a process's output. */
  readonly awaitedTexts: readonly string[];
  /** The ids of effects that the experiment itself states, or N for 1 to N. They are never masked. */
  readonly statedIds: number | readonly string[];
  /** `limitsRss`: a memory limit depends on the assumed RSS. */
  readonly sim?: SimAssumptions & { readonly limitsRss: boolean };
}

export interface WorldSpec extends WorldNeeds, Pick<YamlSource, 'placeOf'> {
  /** The folder that relative paths and commands start from. */
  readonly dir: string;
  /** To be masked in whatever the run records. */
  readonly secrets: readonly string[];
  /** Multiplies every duration of the run, to fit a busy machine. */
  readonly stretch?: number;
  /** Other runs share the machine, so this one looks at its processes less often. */
  readonly besideOthers?: boolean;
}

/** Every program that the run supervises, each with the path of the mapping that names it. */
export function programsOf({ worker, laterVersions, services }: WorldNeeds): { path: KeyPath; program: Program }[] {
  return [
    { path: ['worker'], program: worker.program },
    ...laterVersions,
    ...services.map(({ name, program }) => ({ path: ['services', name], program })),
  ];
}
