/** A run's folder, as far as its result.json tells. That is cheap to read, so whole archives are sorted by it. */
import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { readJsonFile } from '../experiment/json-file.js';
import { RESULT_VERSION, RUN_DIR_NAME, RUN_FILES } from '../history/run-folder.js';
import type { Gates } from '../judge/judge.js';
import { notRun } from '../judge/not-run.js';
import type { RunResult } from '../judge/result.js';

export interface StoredRun extends RunResult {
  readonly gates: Gates;
}

/** What sorting and tabling rely on. The rest is worked out again from the history. */
const resultSchema = z.looseObject({
  name: z.string(),
  world: z.enum(['real', 'simulated']),
  verdict: z.enum(['pass', 'fail', 'inconclusive', 'skipped', 'error']),
  startedAt: z.iso.datetime(),
  metrics: z.record(z.string(), z.union([z.number(), z.boolean(), z.null()])),
  findings: z.array(z.looseObject({ code: z.string() })),
  missed: z.array(z.looseObject({ key: z.string() })),
});

export function isRunFolder(dir: string): boolean {
  return [RUN_FILES.history, ...(RUN_DIR_NAME.test(basename(dir)) ? [RUN_FILES.result] : [])].some((file) =>
    existsSync(join(dir, file)),
  );
}

export function readStoredRun(dir: string): StoredRun {
  const file = join(dir, RUN_FILES.result);
  const fix = 'Delete it, and the run is judged from its history alone.';
  const stored =
    existsSync(file) &&
    readJsonFile(file, { schema: resultSchema, noun: "a run's result", version: RESULT_VERSION, fix });
  const { version: _, ...fields } = stored || { version: undefined };
  return { ...withoutResult(dir), ...(fields as Partial<StoredRun>), dir };
}

function withoutResult(dir: string): Omit<StoredRun, 'dir'> {
  const name = RUN_DIR_NAME.exec(basename(dir))?.[2] ?? basename(dir);
  return {
    ...notRun(name, 'real', 'skipped', 'it has no result.json'),
    startedAt: statSync(dir).mtime.toISOString(),
    durationMs: 0,
    retried: false,
    earlierAttempts: [],
    gates: { expectations: true },
  };
}

export const oldestFirst = (a: RunResult, b: RunResult): number =>
  Date.parse(a.startedAt) - Date.parse(b.startedAt) || basename(a.dir).localeCompare(basename(b.dir));

/** The command that made it. A run from the library stands by itself. */
export const suiteIdOf = ({ suite, dir }: RunResult): string => suite?.id ?? basename(dir);

/** Runs that can be compared over time share this. */
export function seriesOf({ name, world, suite }: RunResult): string {
  return JSON.stringify([name, world, isExploring(suite) || suite?.command === 'check' ? suite?.command : 'run']);
}

export const isExploring = (suite: RunResult['suite']): boolean =>
  suite?.command === 'sweep' || suite?.command === 'tune';
