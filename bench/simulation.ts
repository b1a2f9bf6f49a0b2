import { execa } from 'execa';
import { table } from '../harness/output/terminal/table.js';
import { type Benchmark, exitdrill, LESSON_EXPERIMENTS, medianMs } from './benchmark.js';

const ROUNDS = 7;
const TARGET_MS = 1000;

const forAnHour = (name: string): string[] => [
  'sweep',
  name,
  '--sim',
  '--vary',
  'load={rate: 10/s, duration: 1h, start: 0}',
];

const CASES: Readonly<Record<string, readonly string[]>> = {
  'the eleven lesson experiments': ['run', '--sim', ...LESSON_EXPERIMENTS],
  'an hour of crash-immediate at 10/s': forAnHour('crash-immediate'),
  'an hour of never-starts-backoff at 10/s': forAnHour('never-starts-backoff'),
  'an hour of never-starts-immediate at 10/s': forAnHour('never-starts-immediate'),
};

/** Whole commands, with the history written and judged. */
export const simulation: Benchmark = async (scratch) => {
  const bareMs = await medianMs(ROUNDS, () => execa(process.execPath, ['-e', '0']));
  const rows: { label: string; restarts: number; tookMs: number }[] = [];
  for (const [label, args] of Object.entries(CASES)) {
    const runs = await exitdrill(scratch, ...args);
    if (runs.some(({ verdict }) => verdict !== 'pass')) throw new Error(`${label} did not pass`);
    const restarts = runs.reduce((sum, { metrics }) => sum + (metrics.restarts ?? 0), 0);
    rows.push({ label, restarts, tookMs: await medianMs(ROUNDS, () => exitdrill(scratch, ...args)) });
  }
  console.log(
    table(
      ['', 'restarts', 'median ms', '× node -e 0', 'target ms'],
      rows.map(({ label, restarts, tookMs }) => [
        label,
        `${restarts}`,
        tookMs.toFixed(0),
        (tookMs / bareMs).toFixed(1),
        `${TARGET_MS}`,
      ]),
    ),
  );
  return rows.every(({ tookMs }) => tookMs < TARGET_MS);
};
