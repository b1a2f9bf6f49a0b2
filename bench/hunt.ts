import { loadavg } from 'node:os';
import type { Hunted } from '../harness/commands/hunt/hunt.js';
import { runHunt } from '../harness/commands/hunt/run-hunt.js';
import { readOverride } from '../harness/core/config/overrides.js';
import { table } from '../harness/output/terminal/table.js';
import { readExperimentFile } from '../harness/storage/files/read-experiment.js';
import { packageFile } from '../harness/worlds/os/package-files.js';
import type { Benchmark } from './benchmark.js';
import { inRounds, median } from './benchmark.js';

const BUDGET_MS = 60_000;

/** The planted faults, with the fewest faults that show each. */
const PLANTED = {
  'rewrites-in-place': 1,
  'confirms-before-commit': 1,
  'acknowledges-early': 1,
  'drain-cut-short': 1,
  'recovery-drops-journal': 2,
};

export const hunt: Benchmark = async (scratch) => {
  const only = process.env.PROGRAMS?.split(',');
  const seeds = Number(process.env.ROUNDS ?? 10);
  const rows: string[][] = [];
  let held = true;
  for (const [name, leastFaults] of Object.entries(PLANTED).filter(([each]) => only?.includes(each) ?? true)) {
    let seed = 0;
    const hunts = await inRounds(seeds, () => huntIn(scratch, name, ++seed, []));
    const twin = await huntIn(scratch, name, 1, ['worker.env.MENDED=1']);
    const shrunk = hunts.filter(
      ({ hunt: { counterexample: found } }) => found?.shrunk && found.faults.length === leastFaults,
    );
    const seconds = median(hunts.map(({ tookMs }) => tookMs)) / 1000;
    rows.push([name, `${shrunk.length} of ${seeds}`, seconds.toFixed(0), twin.verdict, `${loadavg()[1]?.toFixed(1)}`]);
    held &&= shrunk.length === seeds && twin.verdict === 'pass';
  }
  console.log(table(['', 'found and shrunk', 'median s', 'twin', 'load average'], rows));
  return held && rows.length > 0;
};

/** The hunt is stopped once it has shrunk a failure. */
async function huntIn(
  resultsDir: string,
  name: string,
  seed: number,
  settings: readonly string[],
): Promise<Hunted<unknown> & { readonly tookMs: number }> {
  const overrides = settings.map((setting) => readOverride(setting));
  const stop = new AbortController();
  const beganMs = performance.now();
  const hunted = await runHunt(readExperimentFile(packageFile(`fixtures/windows/${name}.yaml`), overrides), {
    seed,
    world: 'real',
    faults: [],
    budgetMs: BUDGET_MS,
    resultsDir,
    signal: stop.signal,
    onStage: (stage) => stage === 'repeating' && stop.abort(),
  });
  return { ...hunted, tookMs: performance.now() - beganMs };
}
