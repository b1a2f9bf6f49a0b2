import { packageFile } from '../harness/worlds/os/package-files.js';
import { type Benchmark, inRounds, median, usageOf } from './benchmark.js';

const ROUNDS = 20;
const TARGET_MS = 15_000;
const CORRECT_SERVER = [process.execPath, packageFile('fixtures/servers/in-flight-lost.mjs'), 'mended'];

/** The default drills on a correct server: how long they take, and whether they ever accuse it. */
export const check: Benchmark = async (scratch) => {
  const rounds = await inRounds(ROUNDS, async () => {
    const { stdout, tookMs } = await usageOf(scratch, ['check', '--json', '--', ...CORRECT_SERVER]);
    const { verdict, findings }: { verdict: string; findings: { severity: string }[] } = JSON.parse(stdout);
    return { tookMs, clean: verdict === 'pass' && findings.every(({ severity }) => severity === 'note') };
  });
  const clean = rounds.filter((round) => round.clean).length;
  const tookMs = median(rounds.map((round) => round.tookMs));
  console.log(`  ${(tookMs / 1000).toFixed(1)} s (target ${TARGET_MS / 1000}); clean ${clean} times of ${ROUNDS}`);
  return tookMs < TARGET_MS && clean === ROUNDS;
};
