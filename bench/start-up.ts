import { execa } from 'execa';
import { table } from '../harness/output/terminal/table.js';
import { type Benchmark, CLI, elapsedMs, inRounds, median } from './benchmark.js';

const ROUNDS = 21;
const TARGET = 3;

/** In a project with one experiment. Each command takes turns with a Node that does nothing. */
export const startUp: Benchmark = async (scratch) => {
  const node = (...args: string[]): Promise<number> => elapsedMs(() => execa(process.execPath, args, { cwd: scratch }));
  await node(CLI, 'init');
  const rows: { command: string; tookMs: number; ratio: number }[] = [];
  for (const command of ['--help', 'list', 'validate']) {
    const rounds = await inRounds(ROUNDS, async () => ({
      bareMs: await node('-e', '0'),
      ownMs: await node(CLI, command),
    }));
    const tookMs = median(rounds.map(({ ownMs }) => ownMs));
    rows.push({ command, tookMs, ratio: tookMs / median(rounds.map(({ bareMs }) => bareMs)) });
  }
  console.log(
    table(
      ['', 'median ms', '× node -e 0', 'target'],
      rows.map(({ command, tookMs, ratio }) => [command, tookMs.toFixed(0), ratio.toFixed(1), `${TARGET}`]),
    ),
  );
  return rows.every(({ ratio }) => ratio < TARGET);
};
