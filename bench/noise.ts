import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { tally } from '../harness/core/primitives/statistics.js';
import type { Verdict } from '../harness/judge/verdict.js';
import type { RunResult } from '../harness/kinds/experiment/result.js';
import { table } from '../harness/output/terminal/table.js';
import { type Benchmark, exitdrill, LESSON_EXPERIMENTS } from './benchmark.js';
import { besideBuilds } from './builds.js';
import { besideBusyLoops } from './busy-loops.js';
import type { CheckAnswer } from './noise-check.js';
import { checkFaultyServers } from './noise-check.js';

const ROUNDS = Number(process.env.ROUNDS ?? 10);
/** A stretched run mostly waits, so a busy machine runs several at once. That only adds to its load. */
const AT_ONCE = 3;
const MOST_INCONCLUSIVE = 0.1;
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

/** Counts false failures and missed regressions on each machine. Baselines are accepted first, while idle. */
export const noise: Benchmark = async (scratch) => {
  const dir = join(scratch, 'noise');
  mkdirSync(dir);
  writeFileSync(join(dir, 'slow-start.cjs'), SLOW_START);
  const planted = regressions(join(dir, 'slow-start.cjs'));
  const run = (...args: string[]): Promise<readonly RunResult[]> => exitdrill(dir, 'run', '--runner', 'bench', ...args);
  const trial = async (atOnce: number): Promise<Trial> => ({
    unchanged: await run(...LESSON_EXPERIMENTS, '--repeat', `${ROUNDS}`, '--parallel', `${atOnce}`),
    regressed: (
      await pLimit(atOnce).map(planted, ([, experiment, setting]) => run(experiment, '--set', setting))
    ).flat(),
    // `make soak` runs these on an idle machine.
    checks: atOnce > 1 ? await checkFaultyServers(dir, atOnce) : [],
  });

  const accepted = await exitdrill(dir, 'accept', ...LESSON_EXPERIMENTS, '--repeat', '4', '--runner', 'bench');
  const calm = tally(
    accepted.map(({ name, verdict, disturbance, stretch }) =>
      verdict === 'pass' && disturbance.state === 'calm' && !stretch ? name : undefined,
    ),
  );
  if (LESSON_EXPERIMENTS.some((name) => (calm.get(name) ?? 0) < 3))
    throw new Error('The machine is not idle enough to accept baselines.');

  const machines = {
    idle: () => trial(1),
    loops: () => besideBusyLoops(BUSY_LOOPS, () => trial(AT_ONCE)),
    build: () => besideBuilds(dir, () => trial(AT_ONCE)),
  };
  let held = true;
  for (const [machine, measure] of Object.entries(machines)) {
    if (!(process.env.MACHINES ?? machine).includes(machine)) continue;
    held =
      reportTrial(
        machine,
        await measure(),
        planted.map(([what]) => what),
      ) && held;
  }
  return held;
};

/** Prints a trial's figures and each answer that was not right. Returns whether its targets held. */
function reportTrial(machine: string, { unchanged, regressed, checks }: Trial, planted: readonly string[]): boolean {
  console.log(
    table(
      [machine, 'runs', ...VERDICTS, 'disturbed', 'retried', 'stretched'],
      [countsRow('unchanged', unchanged), countsRow('regressed', regressed)],
    ),
  );
  const answers = tally(checks.map(({ answer }) => answer));
  if (checks.length > 0)
    console.log(`  check: ${[...answers].map(([answer, count]) => `${count} ${answer}`).join(', ')}`);
  for (const { name, verdict, reason } of unchanged)
    if (verdict !== 'pass') console.log(`  ${name}: ${verdict}: ${reason}`);
  for (const [index, { verdict, reason = '' }] of regressed.entries())
    if (verdict !== 'fail') console.log(`  ${planted[index]}: ${verdict}: ${reason}`);
  for (const { server, answer, reason } of checks)
    if (answer !== 'right') console.log(`  ${server}: ${answer}: ${reason}`);

  const [ofUnchanged, ofRegressed] = [unchanged, regressed].map((runs) => tally(runs.map(({ verdict }) => verdict)));
  const inconclusive = ofUnchanged?.get('inconclusive') ?? 0;
  return (
    (ofUnchanged?.get('pass') ?? 0) + inconclusive === unchanged.length &&
    inconclusive < MOST_INCONCLUSIVE * unchanged.length &&
    !ofRegressed?.has('pass') &&
    (ofRegressed?.get('fail') ?? 0) >= planted.length - (machine === 'idle' ? 0 : 1) &&
    !answers.has('wrong') &&
    (answers.get('inconclusive') ?? 0) < MOST_INCONCLUSIVE * Math.max(1, checks.length)
  );
}

interface Trial {
  readonly unchanged: readonly RunResult[];
  readonly regressed: readonly RunResult[];
  readonly checks: readonly CheckAnswer[];
}

function countsRow(label: string, runs: readonly RunResult[]): string[] {
  const verdicts = tally(runs.map(({ verdict }) => verdict));
  const counts = [
    runs.length,
    ...VERDICTS.map((verdict) => verdicts.get(verdict) ?? 0),
    runs.filter(({ disturbance }) => disturbance.state === 'disturbed').length,
    runs.filter(({ retried }) => retried).length,
    runs.filter(({ stretch }) => stretch).length,
  ];
  return [label, ...counts.map(String)];
}
