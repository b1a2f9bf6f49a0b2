import { join } from 'node:path';
import { codes, exitdrill, ROOT } from './cli.js';

const RUNNERS = { mjs: process.execPath, py: 'python3', sh: 'sh' };

/** The command for a file of fixtures/servers/. */
export const fixture = (file) => [RUNNERS[file.split('.')[1]], join(ROOT, 'fixtures/servers', file)];

/** `found` leaves out notes, which a correct server may get. */
export const checkWith = (run) => async (cwd, options, command) => {
  const { stdout, exitCode } = await run(cwd, ['check', '--json', ...options, '--', ...command]);
  const document = JSON.parse(stdout);
  const drill = (name) => document.runs.find((run) => run.name === name);
  return {
    ...document,
    exitCode,
    drill,
    found: codes({ findings: document.findings?.filter(({ severity }) => severity !== 'note') ?? [] }),
    counts: (name) => [drill(name).metrics.answered, drill(name).metrics.dropped],
    reasons: document.runs.map(({ reason }) => reason).join('\n'),
  };
};

export const check = checkWith(exitdrill);
