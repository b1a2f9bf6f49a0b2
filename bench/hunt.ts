import type { Aiming } from '../harness/commands/hunt/draw.js';
import type { HuntStage } from '../harness/commands/hunt/hunt.js';
import { runHunt } from '../harness/commands/hunt/run-hunt.js';
import { readOverride } from '../harness/core/config/overrides.js';
import type { Verdict } from '../harness/judge/verdict.js';
import { table } from '../harness/output/terminal/table.js';
import { readExperimentFile } from '../harness/storage/files/read-experiment.js';
import { packageFile } from '../harness/worlds/os/package-files.js';
import type { Benchmark } from './benchmark.js';
import { inRounds, median } from './benchmark.js';

const BUDGET_MS = 60_000;
const SEEDS = 10;
const LEAST_FOUND = 9;
/** Uniform timing may use up its whole budget, so it gets fewer seeds. */
const UNIFORM_SEEDS = 3;

/** The planted faults, with the fewest faults that show each. */
const PLANTED = {
  'rewrites-in-place': 1,
  'confirms-before-commit': 1,
  'acknowledges-early': 1,
  'drain-cut-short': 1,
  'recovery-drops-journal': 2,
};

export const hunt: Benchmark = async (scratch) => {
  const rows: string[][] = [];
  let held = true;
  for (const [name, leastFaults] of Object.entries(PLANTED)) {
    const inTurn = (seeds: number, aiming: Aiming, until: HuntStage): Promise<Searched[]> => {
      let seed = 0;
      return inRounds(seeds, () => huntIn(scratch, name, { seed: ++seed, aiming, until }));
    };
    const aimed = await inTurn(SEEDS, 'aimed', 'repeating');
    const uniform = await inTurn(UNIFORM_SEEDS, 'uniform', 'shrinking');
    const twin = await huntIn(scratch, name, { seed: 1, aiming: 'aimed', mended: true });
    const least = aimed.filter(({ faults }) => faults === leastFaults).length;
    rows.push([name, `${least} of ${SEEDS}`, searchOf(aimed), searchOf(uniform), twin.verdict]);
    held &&= least >= LEAST_FOUND && twin.verdict === 'pass';
  }
  console.log(table(['', 'found and shrunk', 'aimed: median run, s', 'uniform', 'twin'], rows));
  return held;
};

interface Searched {
  readonly verdict: Verdict;
  readonly faults?: number;
  /** Infinity where nothing was found. */
  readonly foundInTrial: number;
  readonly foundMs: number;
}

function searchOf(outcomes: readonly Searched[]): string {
  const [trial, tookMs] = [
    median(outcomes.map(({ foundInTrial }) => foundInTrial)),
    median(outcomes.map(({ foundMs }) => foundMs)),
  ];
  return trial === Infinity ? 'not found' : `${trial}, ${(tookMs / 1000).toFixed(0)}`;
}

/** The hunt is stopped as it reaches the stage `until`. */
async function huntIn(
  resultsDir: string,
  name: string,
  { until, mended, ...options }: { seed: number; aiming: Aiming; until?: HuntStage; mended?: boolean },
): Promise<Searched> {
  const experiment = readExperimentFile(
    packageFile(`fixtures/windows/${name}.yaml`),
    mended ? [readOverride('worker.env.MENDED=1')] : [],
  );
  const stop = new AbortController();
  const beganMs = performance.now();
  let foundMs = Infinity;
  const onStage = (stage: HuntStage): void => {
    if (stage === 'shrinking') foundMs = performance.now() - beganMs;
    if (stage === until) stop.abort();
  };
  const {
    verdict,
    hunt: { counterexample },
  } = await runHunt(experiment, {
    ...options,
    world: 'real',
    faults: [],
    budgetMs: BUDGET_MS,
    resultsDir,
    signal: stop.signal,
    onStage,
  });
  return {
    verdict,
    faults: counterexample?.faults.length,
    foundInTrial: counterexample?.foundInTrial ?? Infinity,
    foundMs,
  };
}
