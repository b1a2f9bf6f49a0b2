/** Reads and writes baseline files, and names the runner that they are compared for. */

import { existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import * as z from 'zod';
import {
  BASELINE_VERSION,
  type Baseline,
  baselineSchema,
  type ExperimentSource,
  type Runner,
} from '../../judge/baseline/baseline.js';
import type { Policy } from '../../judge/policy.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { packageFile } from '../../worlds/os/package-files.js';
import { writeFileAtomically } from '../files/atomic-write.js';
import { isShipped, LOCAL_DIR, nameOf } from '../files/catalog.js';
import { foldersUpFrom, isCheckoutTop } from '../files/checkout.js';
import { readJsonFile } from '../files/json-file.js';
import { displayPath, fileError } from '../files/text-file.js';
import { migrateBaseline } from './migrate/baseline.js';

/** `experiment` is the file that it was accepted for, as a path from the top of the checkout. */
const fileSchema = baselineSchema.extend({ experiment: z.string().optional() });

const fileOfName = (resultsDir: string, name: string): string => join(resultsDir, 'baselines', `${name}.json`);

/** Those of the library's objects have a folder of their own, since --strict wants an experiment file for each of the others. */
export function baselineFile(resultsDir: string, { name, file }: Experiment): string {
  return fileOfName(resultsDir, file === undefined ? join('library', name) : name);
}

export function baselineNames(resultsDir: string): string[] {
  const dir = join(resultsDir, 'baselines');
  return (existsSync(dir) ? readdirSync(dir) : []).flatMap((file) => /^([^.].*)\.json$/s.exec(file)?.[1] ?? []);
}

/** The experiment's own baseline. Without one, an object takes that of the file of its name, and a shipped experiment brings one. */
export function readBaseline(resultsDir: string, experiment: Experiment): Baseline | undefined {
  const dirs = isShipped(experiment.dir) ? [resultsDir, packageFile('results')] : [resultsDir];
  const files = [baselineFile(resultsDir, experiment), ...dirs.map((dir) => fileOfName(dir, experiment.name))];
  for (const file of new Set(files.filter(existsSync))) {
    const { experiment: owner, ...stored } = readStored(file);
    if (!otherOwner(owner, experiment)) return migrateBaseline(stored, experiment);
  }
  return undefined;
}

/** Throws if the experiment's baseline cannot be read, or is that of another file of its name. */
export function checkAcceptable(resultsDir: string, experiment: Experiment): void {
  const file = baselineFile(resultsDir, experiment);
  const other = existsSync(file) && otherOwner(readStored(file).experiment, experiment);
  if (other)
    throw fileError(
      experiment.file ?? experiment.name,
      `has the same name as ${displayPath(other)}, whose baseline is ${displayPath(file)}. Rename one, or give each its own results folder.`,
    );
}

function readStored(file: string): z.output<typeof fileSchema> {
  const fix = 'Restore it from version control, or delete it and run `exitdrill accept`.';
  return readJsonFile(file, { schema: fileSchema, noun: 'a baseline', version: BASELINE_VERSION, fix });
}

const checkoutTop = (): string => foldersUpFrom(process.cwd()).find(isCheckoutTop) ?? '.';

/** An owner that is no longer there has been moved, and one of another name has had its baseline copied. */
function otherOwner(owner: string | undefined, { file }: Experiment): string | undefined {
  if (owner === undefined || file === undefined || nameOf(owner) !== nameOf(file)) return undefined;
  const path = resolve(checkoutTop(), owner);
  return existsSync(path) && realpathSync(path) !== realpathSync(file) ? path : undefined;
}

/** Longer than any update takes. After that, the lock of a command that was killed is taken over. */
const LOCK_STALE_MS = 5000;

/** Locks the file for a read and a write, since other commands may be updating it too. */
export async function withBaselineLock<Result>(file: string, update: () => Result): Promise<Result> {
  const { lock } = await import('proper-lockfile').then((library) => library.default);
  mkdirSync(dirname(file), { recursive: true });
  const retries = { retries: 70, factor: 1, minTimeout: 100 };
  const release = await lock(file, { realpath: false, stale: LOCK_STALE_MS, retries });
  try {
    return update();
  } finally {
    await release();
  }
}

export function writeBaseline(resultsDir: string, experiment: Experiment, baseline: Baseline): void {
  const file = baselineFile(resultsDir, experiment);
  const owner = experiment.file && !isShipped(experiment.dir) ? relative(checkoutTop(), experiment.file) : undefined;
  const { version, ...sections } = baseline;
  // A range reads best on one line.
  const text = JSON.stringify({ version, experiment: owner, ...sections }, null, 2).replace(
    /\[\n\s+([\d.]+),\n\s+([\d.]+)\n\s+\]/g,
    '[$1, $2]',
  );
  writeFileAtomically(file, `${text}\n`);
}

export function runnerFor(label: string | undefined): Runner {
  if (label !== undefined) return { label, named: true };
  const cpu = cpus()[0]?.model.replace(/\s+/g, ' ').trim() ?? 'unknown CPU';
  const nodeLine = process.versions.node.split('.')[0];
  return {
    label: `${process.platform}-${process.arch}, ${cpu}, ${availableParallelism()} cores, Node ${nodeLine}`,
    named: false,
  };
}

export interface BaselineOptions {
  readonly resultsDir: string;
  readonly runner?: string;
  readonly requireBaseline?: boolean;
  readonly strict?: boolean;
}

/** What `run` holds an experiment to: the expectations, the errors and the baseline. */
export function policyOfRun(
  experiment: Experiment,
  { resultsDir, runner, requireBaseline = false, strict }: BaselineOptions,
): Policy {
  return {
    expectations: true,
    errors: true,
    baseline: {
      stored: readBaseline(resultsDir, experiment),
      runner: runnerFor(runner),
      required: requireBaseline || strict === true,
      strict,
      source: sourceOf(experiment),
    },
  };
}

function sourceOf({ file, dir }: Experiment): ExperimentSource | undefined {
  if (file === undefined) return 'object';
  return isShipped(dir) || resolve(file).startsWith(resolve(LOCAL_DIR) + sep) ? undefined : { file };
}
