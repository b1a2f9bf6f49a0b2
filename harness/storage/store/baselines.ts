/** Reads and writes baseline files, and names the runner that they are compared for. */

import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { dirname, join } from 'node:path';
import { BASELINE_VERSION, type Baseline, baselineSchema, type Runner } from '../../judge/baseline/baseline.js';
import type { Policy } from '../../judge/policy.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { packageFile } from '../../worlds/os/package-files.js';
import { writeFileAtomically } from '../files/atomic-write.js';
import { isShipped } from '../files/catalog.js';
import { readJsonFile } from '../files/json-file.js';
import { migrateBaseline } from './migrate/baseline.js';

export function baselineFile(resultsDir: string, { name }: Experiment): string {
  return join(resultsDir, 'baselines', `${name}.json`);
}

export function baselineNames(resultsDir: string): string[] {
  const dir = join(resultsDir, 'baselines');
  return (existsSync(dir) ? readdirSync(dir) : []).flatMap((file) => /^([^.].*)\.json$/s.exec(file)?.[1] ?? []);
}

/** The user's own baseline, or else the one that a shipped experiment brings. */
export function readBaseline(resultsDir: string, experiment: Experiment): Baseline | undefined {
  const dirs = isShipped(experiment.dir) ? [resultsDir, packageFile('results')] : [resultsDir];
  const file = dirs.map((dir) => baselineFile(dir, experiment)).find(existsSync);
  const fix = 'Restore it from version control, or delete it and run `exitdrill accept`.';
  if (file === undefined) return undefined;
  const stored = readJsonFile(file, { schema: baselineSchema, noun: 'a baseline', version: BASELINE_VERSION, fix });
  return migrateBaseline(stored, experiment);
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
  // A range reads best on one line.
  const text = JSON.stringify(baseline, null, 2).replace(/\[\n\s+([\d.]+),\n\s+([\d.]+)\n\s+\]/g, '[$1, $2]');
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
    },
  };
}
