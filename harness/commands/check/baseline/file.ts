/** The file of the errors that `check --accept` has accepted for one server. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { NamedError } from '../../../judge/baseline/error-names.js';
import { FINDING_CODES, type FindingCode } from '../../../kinds/experiment/names.js';
import { writeFileAtomically } from '../../../storage/files/atomic-write.js';
import { readJsonFile } from '../../../storage/files/json-file.js';
import { withBaselineLock } from '../../../storage/store/baselines.js';
import { drillsNamed } from '../find-drill.js';

export interface Entry extends NamedError<FindingCode> {
  readonly drill: string;
  /** The drill shows the error only at times, so a run without it proves nothing. */
  readonly intermittent?: boolean;
  /** The user's own, which is kept. */
  readonly note?: string;
}

const VERSION = 1;

const isNot =
  (noun: string) =>
  ({ input }: { readonly input?: unknown }): string | undefined =>
    input === undefined ? undefined : `is ${JSON.stringify(input)}, which is not ${noun}`;

const schema = z.object({
  version: z.literal(VERSION),
  accepted: z.array(
    z.object({
      code: z.enum(FINDING_CODES, { error: isNot('a finding') }),
      about: z.string().optional(),
      drill: z.string().refine((name) => drillsNamed(name).length > 0, { error: isNot('a drill') }),
      intermittent: z.boolean().optional(),
      note: z.string().optional(),
    }),
  ),
});

/** In a folder of their own, since each file directly under baselines/ belongs to an experiment of `run`. */
export const checkBaselineFile = (resultsDir: string, name: string): string =>
  join(resultsDir, 'baselines', 'check', `${name}.json`);

export function readEntries(file: string): readonly Entry[] | undefined {
  if (!existsSync(file)) return undefined;
  const fix = 'Mend it, restore it from version control, or delete it and run `exitdrill check --accept` again.';
  return readJsonFile(file, { schema, noun: 'a list of accepted errors', version: VERSION, fix }).accepted;
}

/** Reads the file again under a lock, since a check of other drills may have written it meanwhile. */
export const updateEntries = (file: string, update: (entries: readonly Entry[]) => readonly Entry[]): Promise<void> =>
  withBaselineLock(file, () => writeFileAtomically(file, textOf(update(readEntries(file) ?? []))));

/** One sorted line for each error, so that a review shows just what was accepted. */
function textOf(entries: readonly Entry[]): string {
  const lines = entries.map(({ code, about, drill, intermittent, note }) =>
    JSON.stringify({ code, about, drill, intermittent, note }, null, 1).replace(/\n ?/g, ' '),
  );
  const list = [...new Set(lines)].sort().map((line) => `\n    ${line}`);
  return `{\n  "version": ${VERSION},\n  "accepted": [${list.join(',')}${list.length > 0 ? '\n  ' : ''}]\n}\n`;
}
