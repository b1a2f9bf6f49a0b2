import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunResult } from '../harness/experiment/result.js';
import type { Verdict } from '../harness/judge/overall.js';
import { tally } from '../harness/primitives/statistics.js';
import { table } from '../harness/report/terminal/table.js';
import { type Benchmark, exitdrill, LESSON_EXPERIMENTS } from './benchmark.js';
import { besideBusyLoops } from './busy-loops.js';

const ROUNDS = 10;
const BUSY_LOOPS = 8;
const VERDICTS: readonly Verdict[] = ['pass', 'inconclusive', 'fail', 'error'];

/** Preloaded into the fixture worker, to delay its start by 250 ms. */
const SLOW_START = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 250);\n';

const regressions = (
  slowStartFile: string,
): readonly (readonly [what: string, experiment: string, setting: string])[] => [
  ['shorter grace', 'graceful-500ms', 'supervisor.stop.grace=100ms'],
  ['drain removed', 'graceful-500ms', 'worker.fixture.shutdown=abrupt'],
  ['stop signal ignored', 'graceful-500ms', 'worker.fixture.shutdown=ignore'],
  ['slower requests', 'graceful-500ms', 'worker.fixture.work=450ms'],
  ['slower start', 'crash-immediate', `worker.env.NODE_OPTIONS=--require=${slowStartFile}`],
  ['restart delay added', 'crash-immediate', 'supervisor.restart.delay=300ms'],
  ['more frequent crashes', 'crash-immediate', 'worker.fixture.crashAfter=2'],
  ['longer backoff', 'crash-backoff', 'supervisor.restart.delay=[400ms,800ms,1600ms]'],
  ['lower restart limit', 'crash-limited', 'supervisor.restart.limit=1'],
  ['restart limit removed', 'never-starts-limited', 'supervisor.restart.limit='],
  ['bigger records', 'memory-soft', 'worker.fixture.memoryPerRequest=3MiB'],
  ['lower soft limit', 'memory-soft', 'worker.fixture.softLimit=20MiB'],
];

/** Counts false failures and missed regressions, idle and busy. Baselines are accepted first, while idle. */
export const noise: Benchmark = async (scratch) => {
  const dir = join(scratch, 'noise');
  mkdirSync(dir);
  writeFileSync(join(dir, 'slow-start.cjs'), SLOW_START);
  const planted = regressions(join(dir, 'slow-start.cjs'));
  const run = (...args: string[]): Promise<readonly RunResult[]> => exitdrill(dir, 'run', '--runner', 'bench', ...args);
  const trial = async (): Promise<Trial> => {
    const unchanged = await run(...LESSON_EXPERIMENTS, '--repeat', `${ROUNDS}`);
    const regressed: RunResult[] = [];
    for (const [, experiment, setting] of planted) regressed.push(...(await run(experiment, '--set', setting)));
    return { unchanged, regressed };
  };

  const accepted = await exitdrill(dir, 'accept', ...LESSON_EXPERIMENTS, '--repeat', '3', '--runner', 'bench');
  if (accepted.some(({ verdict }) => verdict !== 'pass'))
    throw new Error('The machine is not idle enough to accept baselines.');
  const idle = await trial();
  const busy = await besideBusyLoops(BUSY_LOOPS, trial);

  console.log(
    table(
      ['unchanged', 'runs', ...VERDICTS, 'disturbed', 'retried'],
      [countsRow('idle', idle.unchanged), countsRow('busy', busy.unchanged)],
    ),
  );
  console.log(
    table(
      ['planted regression', 'in', 'idle', 'busy'],
      planted.map(([what, experiment], index) => [
        what,
        experiment,
        `${idle.regressed[index]?.verdict}`,
        `${busy.regressed[index]?.verdict}`,
      ]),
    ),
  );
  const falseFailures = [...idle.unchanged, ...busy.unchanged].filter(
    ({ verdict }) => verdict === 'fail' || verdict === 'error',
  );
  for (const { name, reason } of falseFailures) console.log(`  False failure of ${name}: ${reason}`);
  return (
    falseFailures.length === 0 &&
    idle.regressed.every(({ verdict }) => verdict === 'fail') &&
    busy.regressed.every(({ verdict }) => verdict !== 'pass')
  );
};

interface Trial {
  readonly unchanged: readonly RunResult[];
  readonly regressed: readonly RunResult[];
}

function countsRow(label: string, runs: readonly RunResult[]): string[] {
  const verdicts = tally(runs.map(({ verdict }) => verdict));
  const counts = [
    runs.length,
    ...VERDICTS.map((verdict) => verdicts.get(verdict) ?? 0),
    runs.filter(({ disturbance }) => disturbance.state === 'disturbed').length,
    runs.filter(({ retried }) => retried).length,
  ];
  return [label, ...counts.map(String)];
}
