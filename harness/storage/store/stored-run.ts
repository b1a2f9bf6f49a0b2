/** A stored run, read from its result.json alone. That is cheap enough to do for a whole archive. */

import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import type { WorldName } from '../../core/history/events.js';
import type { Attempt } from '../../judge/attempt.js';
import type { Policy } from '../../judge/policy.js';
import type { StatedDecision } from '../../judge/verdict.js';
import { notRun } from '../../kinds/experiment/not-run.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { startOf } from '../../worlds/os/files.js';
import { readJsonFile } from '../files/json-file.js';
import { migrateResult } from './migrate/result.js';
import { RESULT_VERSION, RUN_DIR_NAME, RUN_FILES } from './run-folder.js';

export interface StoredRun extends RunResult {
  readonly gates: Policy;
  readonly earlier?: readonly Attempt[];
  /** A verdict that this run's history and attempts cannot give: that of a hunt, or of a retried run of version 1. */
  readonly settled?: StatedDecision;
  /** Set if result.json cannot be read. `world` then comes from the history, if possible. */
  readonly unreadable?: { readonly world?: WorldName };
}

/** The fields that sorting and tables rely on. The rest is recomputed from the history. */
const resultSchema = z.looseObject({
  name: z.string(),
  world: z.enum(['real', 'simulated']),
  verdict: z.enum(['pass', 'fail', 'inconclusive', 'skipped', 'error']),
  startedAt: z.iso.datetime(),
  metrics: z.record(z.string(), z.union([z.number(), z.boolean(), z.null()])),
  findings: z.array(z.looseObject({ code: z.string() })),
  missed: z.array(z.looseObject({ key: z.string() })),
  suite: z
    .looseObject({
      id: z.string(),
      commit: z.string().optional(),
      folder: z.string().optional(),
      plan: z.array(z.looseObject({ name: z.string(), runs: z.number() })).optional(),
      overrides: z.array(z.string()).optional(),
    })
    .optional(),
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
  const blank = { ...withoutResult(dir), dir };
  if (!stored) return blank;
  const { version, ...fields } = stored;
  const run: StoredRun = { ...blank, reason: undefined, reasonCode: undefined, ...(fields as object), dir };
  return version === RESULT_VERSION ? run : migrateResult(run);
}

export function unreadableRun(dir: string, reason: string): StoredRun {
  const world = worldInHistory(dir);
  return {
    ...withoutResult(dir),
    world: world ?? 'real',
    verdict: 'inconclusive',
    reason,
    reasonCode: 'unreadable-run',
    summary: 'Its result cannot be read.',
    dir,
    unreadable: { world },
  };
}

/** The first event of a history names the world. */
function worldInHistory(dir: string): WorldName | undefined {
  try {
    const start = startOf(join(dir, RUN_FILES.history));
    return (['real', 'simulated'] as const).find((world) => start.includes(`"world":"${world}"`));
  } catch {
    return undefined;
  }
}

function withoutResult(dir: string): Omit<StoredRun, 'dir'> {
  const [, stamp = '', name = basename(dir)] = RUN_DIR_NAME.exec(basename(dir)) ?? [];
  // A cache or an artifact does not keep the folder's own time.
  const stamped = new Date(stamp.replace(/(....)(..)(..T..)(..)(..)/, '$1-$2-$3:$4:$5.'));
  return {
    ...notRun(name, 'real', 'skipped', 'it has no result.json', undefined, 'unreadable-run'),
    startedAt: (Number.isNaN(stamped.getTime()) ? statSync(dir).mtime : stamped).toISOString(),
    durationMs: 0,
    retried: false,
    earlierAttempts: [],
    gates: { expectations: true },
  };
}

export const oldestFirst = (a: RunResult, b: RunResult): number =>
  Date.parse(a.startedAt) - Date.parse(b.startedAt) || basename(a.dir).localeCompare(basename(b.dir));

/** The id of the command that made the run. A run with no suite counts as its own command. */
export const suiteIdOf = ({ suite, dir }: RunResult): string => suite?.id ?? basename(dir);

/** The variant of a `run` with no overrides: the experiment as it is written. */
export const PLAIN = 'run';

/** The command and its overrides. */
export const variantOf = ({ suite }: RunResult): string =>
  [suite?.command ?? PLAIN, ...(suite?.overrides ?? []).toSorted()].join(' ');

/** A model is simulated whichever world was asked for. */
export const askedWorld = ({ suite, world }: RunResult): WorldName => suite?.world ?? world;

/** A key shared by runs that can be compared over time. */
export const seriesOf = (run: RunResult): string =>
  JSON.stringify([run.name, run.world, variantOf(run), run.suite?.folder, run.suite?.runner]);

export const isFinalAttempt = ({ superseded }: StoredRun): boolean => !superseded;

export const isExploring = (suite: RunResult['suite']): boolean =>
  suite?.command === 'sweep' || suite?.command === 'tune' || suite?.command === 'hunt';
