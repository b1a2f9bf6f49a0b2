import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { labelOverrides } from '../commands/run/suite-info.js';
import { type Override, readOverride } from '../core/config/overrides.js';
import { BadInputError } from '../core/primitives/bad-input.js';
import { inLanguage } from '../core/primitives/label.js';
import { describeType, isPlainObject } from '../core/primitives/value-types.js';
import type { Experiment as Checked } from '../kinds/experiment/experiment.js';
import { findExperimentFile } from '../storage/files/catalog.js';
import { readExperimentFile, readExperimentObject } from '../storage/files/read-experiment.js';
import { isFolder } from '../worlds/os/files.js';
import { LOAD_OPTIONS, type LoadOptions, OPTION_NAMES } from './experiment-options.js';
import { optionProblem, readOptions, unknownOptions } from './read-options.js';
import type { ExperimentSettings } from './settings.js';

/** A checked experiment, to pass to `runExperiment`. */
export interface Experiment {
  readonly name: string;
  readonly description: string | undefined;
}

export interface Loaded {
  readonly experiment: Checked;
  readonly overrides?: readonly string[];
  readonly options: LoadOptions;
}

const handles = new WeakMap<object, Loaded>();

/** Takes an object with the keys of an experiment file, or a name or a file. Rejects with a `BadInputError`. */
export async function loadExperiment(
  source: ExperimentSettings | string | URL,
  options: LoadOptions = {},
): Promise<Experiment> {
  const loaded = load(source, options);
  const handle = Object.freeze({
    name: loaded.experiment.name,
    description: inLanguage(loaded.experiment.settings.description),
  });
  handles.set(handle, loaded);
  return handle;
}

/** Takes whatever names an experiment, a handle included. */
export function load(source: unknown, givenOptions: LoadOptions): Loaded {
  const options = readOptions(givenOptions, LOAD_OPTIONS);
  const unknown = unknownOptions(givenOptions, OPTION_NAMES, 'a run');
  if (unknown.length > 0) throw new BadInputError(unknown);
  const earlier = handles.get(source as object);
  if (earlier) {
    // One object of options may be given to both functions.
    const isNew = (option: keyof LoadOptions): boolean => String(options[option]) !== String(earlier.options[option]);
    refuse(
      (Object.keys(options) as (keyof LoadOptions)[]).filter(isNew),
      'comes too late for an experiment that is loaded. Give it to loadExperiment.',
    );
    return earlier;
  }
  const overrides = (options.set ?? []).map((assignment) => readOverride(assignment));
  const experiment = isPlainObject(source)
    ? fromObject(source, options, overrides)
    : fromFile(source, options, overrides);
  return { experiment, overrides: labelOverrides(overrides, [experiment]), options };
}

function fromObject(
  object: Record<string, unknown>,
  { name = 'experiment', dir = '.' }: LoadOptions,
  overrides: readonly Override[],
): Checked {
  refuse(
    ['name', 'dir', 'set'].filter((option) => object[option] !== undefined),
    'is an option, not a key of the experiment. Move it to the second argument.',
  );
  const folder = resolve(pathOf(dir, 'dir'));
  if (!isFolder(folder)) refuse(['dir'], `${folder} is not a folder. Check the path.`);
  return readExperimentObject(object, name, folder, overrides);
}

function fromFile(source: unknown, options: LoadOptions, overrides: readonly Override[]): Checked {
  if (typeof source !== 'string' && !(source instanceof URL)) {
    const fix =
      source instanceof Promise
        ? 'Await it.'
        : "Give a plain object with the keys of an experiment file, or an experiment's name, path or file: URL.";
    throw new BadInputError(optionProblem('experiment', `is ${describeType(source)}. ${fix}`));
  }
  refuse(
    ['name', 'dir'].filter((option) => option in options),
    'is for an experiment given as an object. Leave it out: a file has its own.',
  );
  return readExperimentFile(findExperimentFile(pathOf(source, 'experiment')), overrides);
}

/** A string may be a URL too, as `import.meta.resolve` gives. */
function pathOf(place: string | URL, option: string): string {
  let path = String(place);
  try {
    if (place instanceof URL || path.startsWith('file://')) path = fileURLToPath(path);
  } catch {
    refuse([option], 'is a URL that names no file on this machine. Give a path or a file: URL.');
  }
  if (path.includes('\0')) refuse([option], 'has a NUL character. Remove it.');
  return path;
}

function refuse(options: readonly string[], message: string): void {
  if (options.length > 0) throw new BadInputError(options.map((option) => optionProblem(option, message)));
}
