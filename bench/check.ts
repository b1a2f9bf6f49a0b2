import type { CheckSummary } from '../harness/commands/check/summary.js';
import { packageFile } from '../harness/worlds/os/package-files.js';
import { type Benchmark, inRounds, median, usageOf } from './benchmark.js';
import { besideBusyLoops } from './busy-loops.js';

const ROUNDS = Number(process.env.ROUNDS ?? 20);
const BUSY_LOOPS = 8;
const TARGET_MS = 20_000;
const CORRECT_SERVER = [process.execPath, packageFile('fixtures/servers/in-flight-lost.mjs'), 'mended'];

/** The default drills on a correct server: how long they take, and whether they ever accuse it. */
export const check: Benchmark = async (scratch) => {
  const { tookMs, isClean } = await checkInRounds(scratch);
  console.log(`  The target is ${TARGET_MS / 1000} s.`);
  return isClean && tookMs < TARGET_MS;
};

export const busyCheck: Benchmark = async (scratch) =>
  (await besideBusyLoops(BUSY_LOOPS, () => checkInRounds(scratch))).isClean;

async function checkInRounds(scratch: string): Promise<{ tookMs: number; isClean: boolean }> {
  const rounds = await inRounds(ROUNDS, async () => {
    const { stdout, tookMs } = await usageOf(scratch, ['check', '--json', '--', ...CORRECT_SERVER]);
    const { verdict, reason, findings }: CheckSummary = JSON.parse(stdout);
    const accused = findings.flatMap(({ severity, code }) => (severity === 'note' ? [] : code));
    const isClean = verdict === 'pass' && accused.length === 0;
    if (!isClean) console.log(`  ${[verdict, reason ?? [], accused].flat().join(': ')}`);
    return { tookMs, isClean };
  });
  const clean = rounds.filter(({ isClean }) => isClean).length;
  const tookMs = median(rounds.map((round) => round.tookMs));
  console.log(`  ${(tookMs / 1000).toFixed(1)} s; clean ${clean} times of ${ROUNDS}`);
  return { tookMs, isClean: clean === ROUNDS };
}
