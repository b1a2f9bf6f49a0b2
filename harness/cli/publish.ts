/** The outputs that a CI system takes, for every command that reaches a verdict on runs. */
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { BadInputError } from '../experiment/bad-input.js';
import { annotations } from '../report/ci/annotations.js';
import { junitXml } from '../report/ci/junit.js';
import { markdownSummary } from '../report/ci/markdown.js';
import { onGitHubActions } from '../report/ci/runner.js';
import type { Review } from '../report/review.js';

export interface PublishOptions {
  readonly junit?: string;
  readonly markdown?: string;
  readonly json?: boolean;
}

/** Done before anything runs, so that a night's work is not lost to a mistyped path. */
export function checkWritable(files: Readonly<Record<string, string | undefined>>): void {
  for (const [option, file] of Object.entries(files)) {
    if (file === undefined) continue;
    try {
      mkdirSync(dirname(file), { recursive: true });
      appendFileSync(file, '');
    } catch (error) {
      const message = `${file} cannot be written (${(error as NodeJS.ErrnoException).code}). Name a file in a writable folder.`;
      throw new BadInputError({ place: { source: `--${option}` }, message });
    }
  }
}

export function publish(review: Review, { junit, markdown, json }: PublishOptions): void {
  if (junit !== undefined) writeFileSync(junit, junitXml(review));
  if (markdown !== undefined) writeFileSync(markdown, markdownSummary(review));
  // The runner reads both streams, and with --json standard output is taken.
  if (onGitHubActions())
    for (const command of annotations(review)) (json ? process.stderr : process.stdout).write(`${command}\n`);
}
