import { accessSync, constants, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HistoryEvent } from '../../core/history/events.js';
import { leftOutMark, logFileOf } from '../../core/history/log-cap.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { writeFileAtomically } from '../files/atomic-write.js';
import { STORED_EXPERIMENT, STORED_HISTORY, storedText } from '../files/stored-experiment.js';
import { LineFile } from './line-file.js';

export const RESULT_VERSION = 2;

export const RUN_FILES = {
  experiment: STORED_EXPERIMENT,
  history: STORED_HISTORY,
  log: logFileOf(),
  result: 'result.json',
  losses: 'losses.ndjson',
} as const;

/** Writes one run's folder under `results/runs/`. */
export class RunFolder {
  readonly dir: string;
  readonly #history: LineFile;
  readonly #log: LineFile;
  readonly #serviceLogs = new Map<string, LineFile>();
  readonly #failed: (error: Error) => void;

  constructor(resultsDir: string, experiment: Experiment, failed: (error: Error) => void) {
    this.dir = makeRunDir(resultsDir, experiment.name);
    this.#failed = failed;
    writeFileSync(join(this.dir, RUN_FILES.experiment), storedText(experiment));
    this.#history = new LineFile(join(this.dir, RUN_FILES.history), failed);
    this.#log = new LineFile(join(this.dir, RUN_FILES.log), failed);
  }

  record(event: HistoryEvent): void {
    this.#history.write(JSON.stringify(event));
    if (event.type !== 'logged' && event.type !== 'log-skipped') return;
    const text = event.type === 'logged' ? event.line : leftOutMark(event.lines);
    const line = `[${(event.atMs / 1000).toFixed(3)}s] ${text}`;
    this.#log.write(line);
    if (event.service !== undefined) this.#logOf(event.service).write(line);
  }

  closeHistory(): void {
    this.#history.close();
    for (const log of [this.#log, ...this.#serviceLogs.values()]) log.close();
  }

  writeLosses(records: Iterable<object>): void {
    const file = new LineFile(join(this.dir, RUN_FILES.losses), this.#failed);
    for (const record of records) file.write(JSON.stringify(record));
    file.close();
  }

  #logOf(service: string): LineFile {
    const log = this.#serviceLogs.get(service) ?? new LineFile(join(this.dir, logFileOf(service)), this.#failed);
    this.#serviceLogs.set(service, log);
    return log;
  }
}

export function writeResult(dir: string, result: object): void {
  const stored = { version: RESULT_VERSION, ...result };
  writeFileAtomically(join(dir, RUN_FILES.result), `${JSON.stringify(stored, null, 2)}\n`, { fsync: false });
}

/** Adds what a command knows only at its end to a result that it has stored. */
export function addToResult(dir: string, fields: object): void {
  writeResult(dir, { ...JSON.parse(readFileSync(join(dir, RUN_FILES.result), 'utf8')), ...fields });
}

/** Captures the run's start time and its experiment's name. */
export const RUN_DIR_NAME = /^(\d{8}T\d{9}Z)-(.+)-\w{6}$/s;

/** The folder's name sorts by time. A random suffix separates runs that start together. */
export function makeRunDir(resultsDir: string, name: string): string {
  const stamp = new Date().toISOString().replace(/[-:.]/g, '');
  try {
    // On a read-only disk, a recursive mkdir reports only ENOENT, so check access first.
    if (existsSync(resultsDir) && !existsSync(join(resultsDir, 'runs'))) accessSync(resultsDir, constants.W_OK);
    mkdirSync(join(resultsDir, 'runs'), { recursive: true });
    return mkdtempSync(join(resultsDir, 'runs', `${stamp}-${name}-`));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new BadInputError(`Runs cannot be stored in ${resultsDir} (${code}). Name a writable folder with --results.`);
  }
}

/** A run's folder gets this prefix before it is deleted, so that no reader sees it half deleted. */
export const PRUNED = '.pruned-';
