#!/usr/bin/env node
import { constants } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { BadInputError, describeProblem } from '../primitives/bad-input.js';
import { withFix } from '../primitives/system-errors.js';
import { sanitise } from '../timeline/sanitise.js';
import { EXIT } from './exit-codes.js';
import { printJson, warn } from './output.js';

// Left to itself, V8 lets the heap grow to four times what is alive.
setFlagsFromString('--heap-growing-percent=100');

const args = process.argv.slice(2);
const ownArgs = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
const interruption = new AbortController();

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => {
    // A second signal does not wait for the clean-up: the keeper sees to that when we are gone.
    if (interruption.signal.aborted) process.exit(interruption.signal.reason);
    interruption.abort(128 + constants.signals[signal]);
    // A signal during the last judging is heard only after the command has given its exit code.
    process.exitCode = interruption.signal.reason;
  });
}
// A reader that has seen enough, such as `head`, must not cut a run short.
let writeError: Error | undefined;
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'ECONNRESET') writeError ??= error;
  });
}
process.on('exit', () => {
  if (!writeError || interruption.signal.aborted) return;
  warn(`exitdrill itself failed: its output could not be written (${writeError.message}).`);
  process.exitCode = EXIT.harnessFailed;
});
process.on('uncaughtException', (error) => process.exit(explain(error)));

try {
  const { buildProgram } = await import('./program.js');
  await buildProgram(interruption.signal).parseAsync(args, { from: 'user' });
} catch (error) {
  process.exitCode = explain(error);
}
if (interruption.signal.aborted) process.exitCode = interruption.signal.reason;

function explain(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.pass;
  const reason = error instanceof Error ? error.message : String(error);
  const problems = error instanceof BadInputError ? error.problems : undefined;
  const reasonCode = problems || error instanceof CommanderError ? 'bad-input' : 'harness-error';
  if (ownArgs.includes('--json')) printJson({ verdict: 'error', reason, reasonCode, problems, runs: [] });

  // Commander has printed its own message.
  if (error instanceof CommanderError) return EXIT.badInput;
  if (problems) {
    for (const problem of problems) warn(`error: ${sanitise(describeProblem(problem))}`);
    return EXIT.badInput;
  }
  // The system's refusals, such as a full disk, speak for themselves. Anything else is a bug, and needs its stack.
  const fromSystem = error instanceof Error && 'syscall' in error;
  warn(`exitdrill itself failed: ${fromSystem || !(error instanceof Error) ? withFix(reason) : error.stack}`);
  return EXIT.harnessFailed;
}
