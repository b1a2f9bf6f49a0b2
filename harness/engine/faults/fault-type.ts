/** The interface of a fault type, which is one value of `do`. */
import type * as z from 'zod';
import type { SignalReason } from '../../core/history/events.js';
import type { KeyPath } from '../../core/primitives/key-path.js';
import type { WorkerPlan, WorkerVersion, WorldNeeds } from '../../core/world/spec.js';
import type { HeldStep } from '../../core/world/steps.js';
import type { LoadPlan } from '../load/plan.js';
import type { RunContext } from '../load/run-context.js';
import type { StopPolicy, SupervisorPolicy } from '../supervisor/policy.js';
import type { Replica } from '../supervisor/replica-set.js';

/** `failure` says why the action could not be carried out. */
export type Done = (failure?: string | null) => void;

type FaultNeeds = Partial<Pick<WorldNeeds, 'commands' | 'laterVersions'>>;

export const NO_PROCESS = 'its target had no process';

type Settings<Keys extends z.ZodRawShape> = z.output<z.ZodObject<Keys>>;

/** What a fault takes from the rest of the experiment. */
export interface FaultDefaults extends Pick<SupervisorPolicy, 'deploy'> {
  /** Of the worker, or of the fault's service. */
  readonly stop: StopPolicy;
  readonly worker: WorkerPlan;
}

/** Where a fault acts, beside its replica. */
export interface Aim {
  readonly service?: string;
  /** Only under a `step` trigger. */
  readonly held?: HeldStep;
}

export interface FaultType<Keys extends z.ZodRawShape, Planned> {
  /** Every key must be optional, since all fault types share one schema. */
  readonly keys: Keys;
  /** Each required key, with an example value for the error message. */
  readonly requiredKeys?: { readonly [Key in keyof Keys]?: string };
  check?(settings: Settings<Keys>, addIssue: (message: string, ...path: string[]) => void): void;
  plan(settings: Settings<Keys>, given: FaultDefaults): Planned;
  /** Calls `done` when the fault has completed. `replica` is undefined if no live replica has that position. */
  inject(planned: Planned, replica: Replica | undefined, context: RunContext, done: Done, aim: Aim): void;
  /** The fault's longest possible duration, which counts toward the run's deadline. */
  maxDurationMs?(planned: Planned, plan: LoadPlan): number;
  /** The reason recorded on the fault's signals. Absent if the fault sends none. */
  readonly signalReason?: SignalReason;
  /** The fault acts on the worker's connections to a service, and so needs a relay. */
  readonly actsOnConnections?: true;
  /** The fault can come at a change to a file, where the worker can only be stopped for good. */
  readonly fitsDiskStep?: true;
  /** The fault needs the record of the worker's changes to files, whatever its trigger. */
  readonly dropsUnsynced?: true;
  /** `inject` ends the hold on a step itself. Otherwise the worker goes on once the fault has sent a signal, or is over. */
  readonly endsHold?: true;
  /** The fault starts a new set of replicas, with new numbers and ports. */
  readonly replacesReplicas?: true;
  /** Whether the fault is meant to end the worker. Such a fault gets a notice if it hits an idle worker. */
  endsWorker?(planned: Planned): boolean;
  /** The commands and worker versions that the fault starts. `path` is the fault's key path. */
  needs?(planned: Planned, path: KeyPath, worker: WorkerVersion): FaultNeeds;
}
