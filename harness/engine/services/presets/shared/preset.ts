import type { Signal } from '../../../../core/primitives/signals.js';

/** What the experiment says of a service. */
export interface PresetSettings {
  /** The user's options for the program. */
  readonly args: readonly string[];
  readonly variable: (name: string) => string | undefined;
}

/** One service of one run. */
export interface PresetInstance extends PresetSettings {
  /** The path of the program. */
  readonly file: string;
  readonly port: number;
  /** An empty folder at the first start, which later starts find as it was left. */
  readonly dir: string;
  /** See `seedKey`. */
  readonly seedFile: string;
}

/** How to run a well-known program as a service. */
export interface Preset {
  readonly program: string;
  readonly package: string;
  /** Searched after PATH: a folder with one folder for each version, which has the program in bin/. */
  readonly versionsIn?: string;
  /** Printed once the program takes queries, which is after any recovery. */
  readonly readyLog: string;
  /** For a program that SIGTERM does not stop at once. */
  readonly stopSignal?: Signal;
  url(port: number, settings: PresetSettings): string;
  /** Run for every start. The process must become the program, so that signals reach it. */
  argv(instance: PresetInstance): readonly string[];
  /**
   * For a program whose empty data is slow to make. A start may store that data in `seedFile`, and a later run of this
   * process then finds the file there, if the key is the same.
   */
  seedKey?(instance: PresetInstance): string;
  /** Releases what the program holds outside `dir`, once its processes are gone. */
  cleanUp?(instance: PresetInstance): readonly string[];
}
