/** What each value of `do` has to say for itself: its keys, their meaning, and how it is carried out. */
import type * as z from 'zod';
import type { SignalReason } from '../history/events.js';
import type { LoadPlan } from '../load/plan.js';
import type { RunContext } from '../load/run-context.js';
import type { KeyPath } from '../primitives/key-path.js';
import type { StopPolicy } from '../supervisor/policy.js';
import type { Replica } from '../supervisor/replica-set.js';
import type { WorkerVersion, WorldNeeds } from '../world/spec.js';

/** `failure` says why the action could not be carried out. */
export type Done = (failure?: string | null) => void;

type FaultNeeds = Partial<Pick<WorldNeeds, 'commands' | 'laterVersions'>>;

export const NO_PROCESS = 'its target had no process';

type Settings<Keys extends z.ZodRawShape> = z.output<z.ZodObject<Keys>>;

export interface FaultType<Keys extends z.ZodRawShape, Planned> {
  /** Each is optional, since all actions share one schema. */
  readonly keys: Keys;
  /** The keys that it cannot do without, each with an example. */
  readonly requiredKeys?: { readonly [Key in keyof Keys]?: string };
  check?(settings: Settings<Keys>, refuse: (message: string, ...path: string[]) => void): void;
  plan(settings: Settings<Keys>, given: { readonly stop: StopPolicy; readonly worker: WorkerVersion }): Planned;
  /** Calls back when it has completed. `replica` is undefined if the fleet has none in that place just now. */
  inject(planned: Planned, replica: Replica | undefined, context: RunContext, done: Done): void;
  /** The longest that it can take, for working out the run's deadline. */
  maxDurationMs?(planned: Planned, plan: LoadPlan): number;
  /** The reason on the signals that it sends, if it sends any. */
  readonly signalReason?: SignalReason;
  /** It starts a whole new set of replicas, which have new numbers and ports. */
  readonly replacesReplicas?: true;
  /** Whether it is meant to end the worker, so that meeting no work is worth a notice. */
  endsWorker?(planned: Planned): boolean;
  /** What the world must be ready to start for it. `path` leads to the fault in the experiment. */
  needs?(planned: Planned, path: KeyPath, worker: WorkerVersion): FaultNeeds;
}
