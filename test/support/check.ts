import { join } from 'node:path';
import { codes, exitdrillJson, ROOT, skippedAsDisturbed } from './cli.js';

const RUNNERS = { mjs: process.execPath, py: 'python3', sh: 'sh' };

/** The command for a file of fixtures/servers/. */
export const fixture = (file) => [RUNNERS[file.split('.')[1]], join(ROOT, 'fixtures/servers', file)];

/** `found` leaves out notes, which a correct server may get. */
export async function check(cwd, options, command) {
  const { document, exitCode } = await exitdrillJson(cwd, ['check', ...options, '--', ...command]);
  const drill = (name) => document.runs.find((run) => run.name === name);
  return {
    ...document,
    exitCode,
    drill,
    found: codes({ findings: document.findings?.filter(({ severity }) => severity !== 'note') ?? [] }),
    counts: (name) => [drill(name).metrics.answered, drill(name).metrics.dropped],
    reasons: document.runs.map(({ reason }) => reason).join('\n'),
  };
}

/** A test that one drill of a command gives these counts and findings. */
export const drillsAs =
  (command, [drill, ...options], counts, found) =>
  async (t) => {
    const summary = await check(t.testdir(), ['--only', drill, ...options], command);
    if (skippedAsDisturbed(t, summary.reasons)) return;
    t.same([summary.counts(drill), summary.found], [counts, found]);
  };
