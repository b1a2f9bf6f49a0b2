/** The outputs that a CI system takes, for every command that reaches a verdict on runs. */
import { writeFileSync } from 'node:fs';
import { annotations } from '../output/ci/annotations.js';
import { FORMAT_NAMES, FORMATS, type FormatName } from '../output/ci/formats.js';
import { onGitHubActions } from '../output/ci/github.js';
import type { SuiteSummary } from '../output/text/suite-summary.js';

export interface PublishOptions extends Readonly<Partial<Record<FormatName, string>>> {
  readonly json?: boolean;
}

/** The output files that were asked for, each with its option. */
export function filesWanted(options: PublishOptions): [FormatName, string][] {
  return FORMAT_NAMES.flatMap((name): [FormatName, string][] =>
    options[name] === undefined ? [] : [[name, options[name]]],
  );
}

/** What the JSON documents of `run` and `report` share. */
export function documentOf({
  verdict,
  reason,
  reasonCode,
  origin,
  gaps,
  notes,
  runs,
  findings,
  gone,
}: SuiteSummary): object {
  const { pipeline = null, commit = null } = origin;
  return { verdict, reason, reasonCode, pipeline, commit, gaps, notes, runs, findings, gone };
}

export async function publish(summary: SuiteSummary, options: PublishOptions): Promise<void> {
  for (const [name, file] of filesWanted(options)) writeFileSync(file, (await FORMATS[name].load()).render(summary));
  // GitHub reads commands from both streams, and with --json standard output is taken.
  if (onGitHubActions())
    for (const command of annotations(summary)) (options.json ? process.stderr : process.stdout).write(`${command}\n`);
}
