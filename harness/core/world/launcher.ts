import type { Configurable } from '../config/configurable.js';

/** A list is run directly, and a string under sh. */
export type Command = string | readonly string[];

/** What a worker runs: a launcher's plan, under that launcher's name. */
export type Program = Readonly<Record<string, unknown>>;

export const ENGINES = ['docker', 'podman'] as const;
export type Engine = (typeof ENGINES)[number];

export interface ImagePlan {
  readonly name: string;
  /** In place of the image's CMD, unless empty. */
  readonly args: readonly string[];
  /** By default, the first that has the image. */
  readonly engine?: Engine;
}

/** What the real world offers a launcher. */
export interface LaunchHost {
  /** What every duration of the run is multiplied by. */
  readonly stretch: number;
  /** Fills in the ports and the scratch folder. */
  argvOf(command: Command): readonly string[];
  /** For a script that the package ships, by its path from the package's root. */
  argvOfScript(path: string): readonly string[];
}

/** One way to start the worker. A launcher's name is its key under `worker`, and under a deploy's `to`. */
export interface Launcher<Settings, Plan> extends Configurable<Settings, Plan> {
  argv(plan: Plan, host: LaunchHost): readonly string[];
}
