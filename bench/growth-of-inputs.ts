import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { execute } from '../harness/commands/run/worlds.js';
import { judge } from '../harness/kinds/experiment/evaluate.js';
import { table } from '../harness/output/terminal/table.js';
import { readExperimentObject } from '../harness/storage/files/read-experiment.js';
import type { Benchmark } from './benchmark.js';
import { exitdrill, medianMs, usageOf } from './benchmark.js';
import { canPin, nginxExperiment } from './nginx.js';

const TARGET_FOR_TENFOLD = 11;
const ROUNDS = 3;
const WRITE_RATE = 10_000;

/** Each takes a size, and gives the time of the work that grows with it. The smaller size comes beside it. */
const CASES: Readonly<
  Record<string, readonly [size: number, measureMs: (dir: string, size: number) => Promise<number>]>
> = {
  routes: [10, routesMs],
  'stored runs': [50, storedRunsMs],
  writes: [10_000, writesMs],
};

/** Beside `growth`, which has the faults and the flows, and `million`, which has the requests. */
export const growthOfInputs: Benchmark = async (scratch) => {
  const rows: { label: string; size: number; tookMs: number; ratio: number }[] = [];
  for (const [label, [size, measureMs]] of Object.entries(CASES)) {
    if (label === 'writes' && !canPin()) continue;
    const smallMs = await measureMs(mkdtempSync(join(scratch, 'small-')), size);
    const tookMs = await measureMs(mkdtempSync(join(scratch, 'large-')), 10 * size);
    rows.push({ label, size: 10 * size, tookMs, ratio: tookMs / smallMs });
  }
  console.log(
    table(
      ['', 'size', 'ms', '× a tenth'],
      rows.map(({ label, size, tookMs, ratio }) => [label, `${size}`, tookMs.toFixed(0), ratio.toFixed(1)]),
    ),
  );
  return rows.every(({ ratio }) => ratio <= TARGET_FOR_TENFOLD);
};

/** A thousand requests on each route, simulated and judged in this process. */
function routesMs(dir: string, routes: number): Promise<number> {
  const mix = Object.fromEntries(range(routes).map((index) => [`route${index}`, { path: `/${index}` }]));
  const load = { rate: '1000/s', duration: `${routes}s`, mix };
  const experiment = readExperimentObject({ worker: { fixture: { crashAfter: 500 } }, load }, 'routes', dir);
  return medianMs(ROUNDS, async () =>
    judge(experiment, await execute(experiment, { world: 'simulated' }), { expectations: true }),
  );
}

/** The whole `report` command. */
async function storedRunsMs(dir: string, runs: number): Promise<number> {
  await exitdrill(dir, 'run', 'graceful-50ms', '--sim', '--repeat', `${runs}`);
  return medianMs(ROUNDS, () => exitdrill(dir, 'report', 'results/runs'));
}

/** What the whole `run` command takes beyond its load and the audit's wait. */
async function writesMs(dir: string, writes: number): Promise<number> {
  const withinMs = 200;
  const load = {
    rate: `${WRITE_RATE}/s`,
    duration: `${writes / WRITE_RATE}s`,
    connections: 'keep-alive',
    path: '/?id={id}',
  };
  const audit = { command: ['cat', 'ids.log'], within: `${withinMs}ms` };
  const file = await nginxExperiment(dir, { load, audit }, { accessLog: 'ids.log id buffer=1m flush=100ms' });
  const { stdout, tookMs } = await usageOf(dir, ['run', file, '--json']);
  const [{ metrics, durationMs }] = JSON.parse(stdout).runs;
  if (metrics.writesKept !== writes) throw new Error(`${metrics.writesKept} of ${writes} writes were kept`);
  return tookMs - durationMs - withinMs;
}
