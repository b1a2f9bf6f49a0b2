import { constants } from 'node:os';
import { CommanderError } from 'commander';
import { BadInputError, describeProblem } from '../core/primitives/bad-input.js';
import { withFix } from '../core/primitives/system-errors.js';
import { sanitise } from '../output/timeline/sanitise.js';
import { EXIT } from './exit-codes.js';
import { printJson, warn } from './output.js';

const args = process.argv.slice(2);
const ownArgs = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
/** Loaded with the program, so that a failure to load it is explained too. No input is read before then. */
let masks: typeof import('./without-secrets.js') | undefined;
const interruption = new AbortController();

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => {
    // A second signal exits at once. The keeper cleans up after the harness is gone.
    if (interruption.signal.aborted) process.exit(interruption.signal.reason);
    interruption.abort(128 + constants.signals[signal]);
    // A signal during the final judging is handled after the command has set its exit code, so overwrite that.
    process.exitCode = interruption.signal.reason;
  });
}
// A reader that closes the pipe early, such as `head`, must not end the run.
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

void runCommand();

async function runCommand(): Promise<void> {
  try {
    masks = await import('./without-secrets.js');
    const { buildProgram } = await import('./program.js');
    await buildProgram(interruption.signal).parseAsync(args, { from: 'user' });
  } catch (error) {
    process.exitCode = explain(error);
  }
  if (interruption.signal.aborted) process.exitCode = interruption.signal.reason;
}

function explain(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.pass;
  const withoutSecrets = masks?.withoutSecrets ?? String;
  const reason = withoutSecrets(error instanceof Error ? error.message : String(error));
  const problems = error instanceof BadInputError ? masks?.problemsWithoutSecrets(error.problems) : undefined;
  const reasonCode = problems || error instanceof CommanderError ? 'bad-input' : 'harness-error';
  if (ownArgs.includes('--json')) printJson({ verdict: 'error', reason, reasonCode, problems, runs: [] });

  // Commander has printed its own message.
  if (error instanceof CommanderError) return EXIT.badInput;
  if (problems) {
    for (const problem of problems) warn(`error: ${sanitise(describeProblem(problem))}`);
    return EXIT.badInput;
  }
  // A system error, such as a full disk, needs only its message. Anything else is a bug, and needs its stack.
  const fromSystem = error instanceof Error && 'syscall' in error;
  warn(
    `exitdrill itself failed: ${fromSystem || !(error instanceof Error) ? withFix(reason) : withoutSecrets(`${error.stack}`)}`,
  );
  return EXIT.harnessFailed;
}
