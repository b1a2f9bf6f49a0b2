/** What each value of `do` has to say for itself: its keys, their meaning, and how it is carried out. */
import type * as z from 'zod';
import type { ProcessPlan, StopPolicy, WorkerVersion } from '../experiment/experiment.js';
import type { RunContext } from '../load/run-context.js';
import type { Replica } from '../supervisor/replica-set.js';

/** `failure` says why the action could not be carried out. */
export type Done = (failure?: string | null) => void;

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
  maxDurationMs?(planned: Planned, plan: ProcessPlan): number;
}
