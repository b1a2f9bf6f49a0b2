import { execa } from 'execa';
import { percentile } from '../harness/core/primitives/statistics.js';
import type { RunResult } from '../harness/kinds/experiment/result.js';
import { packageFile } from '../harness/worlds/os/package-files.js';
import { findProgram } from '../harness/worlds/os/programs.js';

/** Works in a scratch folder, prints its figures, and resolves to whether its targets held. */
export type Benchmark = (scratch: string) => Promise<boolean>;

export const LESSON_EXPERIMENTS = [
  ...['crash', 'never-starts'].flatMap((worker) =>
    ['immediate', 'backoff', 'limited'].map((policy) => `${worker}-${policy}`),
  ),
  ...['memory-hard', 'memory-soft', 'graceful-500ms', 'graceful-50ms', 'abrupt'],
];

export const CLI = packageFile('dist/bin/exitdrill.js');

export const sets = (...settings: string[]): string[] => settings.flatMap((setting) => ['--set', setting]);

export const exitdrill = (cwd: string, ...args: string[]): Promise<readonly RunResult[]> =>
  exitdrillUnder([], cwd, args);

/** `wrapper` is a command that runs another, such as `taskset`. */
export async function exitdrillUnder(
  wrapper: readonly string[],
  cwd: string,
  args: readonly string[],
): Promise<readonly RunResult[]> {
  const { stdout } = await execa({ cwd, reject: false })`${[...wrapper, process.execPath, CLI, ...args, '--json']}`;
  const { runs, reason } = JSON.parse(stdout);
  if (runs.length === 0) throw new Error(`exitdrill ${args.join(' ')}: ${reason}`);
  return runs;
}

/** Preloaded into a command, to print its resource usage on exit. */
const PRINT_USAGE =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

export interface Usage {
  readonly stdout: string;
  readonly tookMs: number;
  readonly cpuMs: number;
  readonly megabytes: number;
}

/** The resource usage of the harness's own process over one command. */
export async function usageOf(cwd: string, args: readonly string[], wrapper: readonly string[] = []): Promise<Usage> {
  const command = [...wrapper, process.execPath, '--import', PRINT_USAGE, CLI, ...args];
  const { stdout, stderr, durationMs } = await execa({ cwd, reject: false })`${command}`;
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.split('\n').at(-1) ?? '');
  return { stdout, tookMs: durationMs, cpuMs: (userCPUTime + systemCPUTime) / 1000, megabytes: (maxRSS * 1024) / 1e6 };
}

export const median = (values: readonly number[]): number => percentile(values, 0.5) ?? Number.NaN;

/** One after another, so that none disturbs the next. */
export async function inRounds<Result>(rounds: number, work: () => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < rounds) results.push(await work());
  return results;
}

export async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const beganMs = performance.now();
  await work();
  return performance.now() - beganMs;
}

export const medianMs = async (rounds: number, work: () => Promise<unknown>): Promise<number> =>
  median(await inRounds(rounds, () => elapsedMs(work)));

/** Prints a line for each missing program. */
export function hasAll(...programs: string[]): boolean {
  const missing = programs.filter((program) => !findProgram(program));
  for (const program of missing) console.log(`  Skipped: ${program} is not installed. bench/install fetches it.`);
  return missing.length === 0;
}
