import { execa } from 'execa';
import { packageFile } from '../harness/experiment/package-files.js';
import { percentile } from '../harness/judge/figures.js';
import type { RunResult } from '../harness/judge/result.js';

/** Works in a scratch folder, prints its figures, and resolves to whether its targets held. */
export type Benchmark = (scratch: string) => Promise<boolean>;

export const LESSON_EXPERIMENTS = [
  ...['crash', 'never-starts'].flatMap((worker) =>
    ['immediate', 'backoff', 'limited'].map((policy) => `${worker}-${policy}`),
  ),
  ...['memory-hard', 'memory-soft', 'graceful-500ms', 'graceful-50ms', 'abrupt'],
];

export const CLI = packageFile('dist/bin/exitdrill.js');

export async function exitdrill(cwd: string, ...args: string[]): Promise<readonly RunResult[]> {
  const { stdout } = await execa(process.execPath, [CLI, ...args, '--json'], { cwd, reject: false });
  const { runs, reason } = JSON.parse(stdout);
  if (runs.length === 0) throw new Error(`exitdrill ${args.join(' ')}: ${reason}`);
  return runs;
}

export async function medianMs(rounds: number, work: () => Promise<unknown>): Promise<number> {
  const timesMs: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const beganMs = performance.now();
    await work();
    timesMs.push(performance.now() - beganMs);
  }
  return percentile(timesMs, 0.5) ?? 0;
}
